// Two threads write every other element of one array, pass after pass, with a barrier between passes.
//
// Arguments: ELEMENTS PASSES

import java.util.Arrays;
import java.util.concurrent.Phaser;

public class Interleaved {
  static final int THREADS = 2;

  static void pass(long[] values, int first) {
    for (int i = first; i < values.length; i += THREADS) {
      values[i] = values[i] * 31 + i;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    long[] values = new long[Integer.parseInt(args[0])];
    int passes = Integer.parseInt(args[1]);
    Phaser passDone = new Phaser(THREADS);
    Thread[] threads = new Thread[THREADS];
    for (int i = 0; i < THREADS; i++) {
      int first = i;
      threads[i] = new Thread(() -> {
        for (int pass = 0; pass < passes; pass++) {
          pass(values, first);
          passDone.arriveAndAwaitAdvance();
        }
      });
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("checksum " + Arrays.hashCode(values));
  }
}
