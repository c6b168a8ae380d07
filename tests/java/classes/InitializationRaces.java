// Other threads wait for an initialiser, even in code that it has made hot, and then see its result or its failure.
// allow-jit: deoptimized

import java.util.concurrent.atomic.AtomicInteger;

public class InitializationRaces {
  static final AtomicInteger ARRIVED = new AtomicInteger();
  static final AtomicInteger RUNS = new AtomicInteger();
  static volatile boolean warm;
  static void waitForAll(int count) {
    while (ARRIVED.get() < count) {
      Thread.yield();
    }
    System.gc();
  }
  static int read() {
    return Slow.value + Slow.get();
  }
  static class Slow {
    static int value;
    static int get() {
      return value;
    }
    static {
      RUNS.incrementAndGet();
      for (int i = 0; i < 30000; i++) {
        read();
      }
      warm = true;
      waitForAll(4);
      value = 21;
    }
  }
  static class Failing {
    static int value;
    static {
      RUNS.incrementAndGet();
      waitForAll(8);
      value = 1 / value;
    }
  }
  public static void main(String[] args) throws Throwable {
    int[] seen = new int[4];
    String[] failures = new String[4];
    Await.threads(4, index -> {
      while (index > 0 && !warm) {
        Thread.yield();
      }
      ARRIVED.incrementAndGet();
      seen[index] = read();
    });
    Await.threads(4, index -> {
      ARRIVED.incrementAndGet();
      try {
        seen[index] = Failing.value;
      } catch (LinkageError e) {
        failures[index] = e.getClass().getSimpleName();
      }
    });
    java.util.Arrays.sort(failures);
    System.out.println(java.util.Arrays.toString(seen) + java.util.Arrays.toString(failures) + RUNS);
  }
}
