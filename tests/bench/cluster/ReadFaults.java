// Times read faults that the home serves. The main thread rewrites its arrays, and a worker then reads each of them.
// Nothing that the worker fetches refers to the arrays, so read-ahead brings none along.
//
// Argument: the bytes in an array. Prints the number of timed reads and their median.

import java.util.Arrays;

public class ReadFaults {
  static final int ARRAYS = 500;
  static final int ROUNDS = 30;
  static final int WARM_UP_ROUNDS = 10;

  static final class Turns {
    private int turn;
    synchronized void passAndAwait(int passed, int awaited) {
      turn = Math.max(turn, passed);
      notifyAll();
      try {
        while (turn < awaited) {
          wait();
        }
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  static void read(byte[][] arrays, Turns turns) {
    long[] nanos = new long[ROUNDS * ARRAYS];
    for (int round = 0; round < ROUNDS; round++) {
      turns.passAndAwait(2 * round, 2 * round + 1);
      for (int i = 0; i < ARRAYS; i++) {
        long start = System.nanoTime();
        byte value = arrays[i][0];
        nanos[round * ARRAYS + i] = System.nanoTime() - start;
        if (value != round) {
          throw new AssertionError("a stale read");
        }
      }
    }
    long[] warm = Arrays.copyOfRange(nanos, WARM_UP_ROUNDS * ARRAYS, nanos.length);
    Arrays.sort(warm);
    System.out.println("reads " + warm.length);
    System.out.println("nanoseconds " + warm[warm.length / 2]);
  }

  public static void main(String[] args) throws InterruptedException {
    byte[][] arrays = new byte[ARRAYS][Integer.parseInt(args[0])];
    Turns turns = new Turns();
    Thread reader = new Thread(() -> read(arrays, turns));
    reader.setUncaughtExceptionHandler((thread, thrown) -> {
      thrown.printStackTrace();
      System.exit(1);
    });
    reader.start();
    for (int round = 0; round < ROUNDS; round++) {
      for (byte[] array : arrays) {
        Arrays.fill(array, (byte) round);
      }
      turns.passAndAwait(2 * round + 1, round + 1 < ROUNDS ? 2 * round + 2 : 0);
    }
    reader.join();
  }
}
