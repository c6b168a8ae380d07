// Times switching a thread's implementation, and four equal methods of about 1 us that are mapped in different ways
// but all run in Java. It then waits for the end of its input, so that `vm ctl` can be timed.

import ferry.Mapping;
import java.io.IOException;
import java.util.Arrays;

public class Switching {
  private static final int CALLS = 200; // In each timed batch.
  private static final int BATCHES = 3000;
  private static final byte[] SOURCE = new byte[8192];
  private static final byte[] TARGET = new byte[SOURCE.length];
  private static int steps = 10;
  private static int sink;

  // The time goes to the VM's one copying routine. Four compiled copies of a loop would differ by more than 2%.
  private static int work(int value) {
    for (int i = 0; i < steps; i++) {
      System.arraycopy(SOURCE, 0, TARGET, 0, SOURCE.length);
    }
    return value + 1;
  }

  static int ordinary(int value) {
    return work(value);
  }

  static int byProcess(int value) {
    return work(value);
  }

  static int byThread(int value) {
    return work(value);
  }

  static int byAuto(int value) {
    return work(value);
  }

  private static long timeBatch(int which, Mapping.Implementation java, Mapping.Implementation kernel) {
    long began = System.nanoTime();
    for (int i = 0; i < CALLS; i++) {
      switch (which) {
        case 0 -> sink = ordinary(sink + i);
        case 1 -> sink = byProcess(sink + i);
        case 2 -> sink = byThread(sink + i);
        case 3 -> sink = byAuto(sink + i);
        default -> (i % 2 == 0 ? kernel : java).selectForThread();
      }
    }
    return System.nanoTime() - began;
  }

  public static void main(String[] args) throws IOException {
    Mapping.offload(Switching.class, "byProcess", "empty");
    byProcess(0);
    Mapping.restore(Switching.class, "byProcess");
    Mapping.offload(Switching.class, "byAuto", "auto:empty");
    Mapping.Implementation java = Mapping.add(Switching.class, "byThread", "java");
    Mapping.Implementation kernel = Mapping.add(Switching.class, "byThread", "empty");
    java.selectForThread();

    String[] names = {"ordinary", "process", "thread", "auto", "switch"};
    long[] best = new long[names.length];
    for (int pass = 0; pass < 2; pass++) { // The first finds how many steps take 1 us.
      steps = pass == 0 ? steps : Math.max(1, Math.round(1000f * CALLS * steps / best[0]));
      Arrays.fill(best, Long.MAX_VALUE);
      for (int batch = 0; batch < BATCHES * names.length; batch++) {
        best[batch % names.length] =
            Math.min(best[batch % names.length], timeBatch(batch % names.length, java, kernel));
      }
    }
    for (int i = 0; i < names.length; i++) {
      System.out.print(names[i] + " " + (double) best[i] / CALLS + " ");
    }
    System.out.println();
    System.in.read();
  }
}
