// Litmus: a class is initialised once, however many nodes ask for it at the same time, and none sees it half done.

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import support.Lockstep;
import support.Nodes;

public class RacingInitializers {
  static final int THREADS = 4;
  static final AtomicInteger RUNS = new AtomicInteger();

  static int slowly(int value) {
    RUNS.incrementAndGet();
    try {
      Thread.sleep(20);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
    return value;
  }
  static class Base {
    static int plain = slowly(40);
  }
  static final class Derived extends Base {
    static final int[] TABLE = {plain, 0};
    static {
      TABLE[1] = slowly(2);
    }
  }
  static final class Failing {
    static final int VALUE = 1 / slowly(0);
  }
  static final class FirstUsedByWorker {
    static int counter = slowly(100);
    static final Object TOKEN = new Object();
  }

  public static void main(String[] args) throws InterruptedException {
    int[] sums = new int[THREADS];
    Object[] tables = new Object[THREADS];
    String[] failures = new String[THREADS];
    Lockstep lockstep = new Lockstep(THREADS);
    Nodes.each(THREADS, own -> {
      lockstep.meet();
      sums[own] = Derived.TABLE[0] + Derived.TABLE[1];
      tables[own] = Derived.TABLE;
      lockstep.meet();
      try {
        failures[own] = Integer.toString(Failing.VALUE);
      } catch (LinkageError error) {
        failures[own] = error.getClass().getSimpleName();
      }
    });
    boolean halfDone = false;
    for (int i = 0; i < THREADS; i++) {
      halfDone |= sums[i] != 42 || tables[i] != Derived.TABLE;
    }
    Nodes.verdict("a class that was half initialised", halfDone);
    Arrays.sort(failures);
    System.out.println(Arrays.toString(failures));

    Object token = Nodes.call(1, () -> FirstUsedByWorker.TOKEN);
    for (int node = 0; node < THREADS; node++) {
      System.out.println(Nodes.call(node, () -> token == FirstUsedByWorker.TOKEN ? FirstUsedByWorker.counter++ : -1));
    }
    Nodes.verdict("an initialiser that ran twice", RUNS.get() != 4);
  }
}
