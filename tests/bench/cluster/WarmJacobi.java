// Times 500 sweeps of Jacobi's method on 2048x2048 doubles, after others that warm up. Each processor has a band of
// rows.

import java.util.Arrays;
import java.util.concurrent.Phaser;

public class WarmJacobi {
  static final int SIZE = 2048;
  static final int WARM_UP_SWEEPS = 200;
  static final int SWEEPS = 500;

  static double[][] plate() {
    double[][] grid = new double[SIZE][SIZE];
    for (int y = 0; y < SIZE; y++) {
      for (int x = 0; x < SIZE; x++) {
        grid[y][x] = y == 0 ? 100 : (x * x + 3 * y * y) % 41;
      }
    }
    return grid;
  }

  static void relax(double[][] from, double[][] to, int firstRow, int endRow) {
    for (int y = firstRow; y < endRow; y++) {
      for (int x = 1; x < SIZE - 1; x++) {
        to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    double[][][] grids = {plate(), plate()};
    Thread[] threads = new Thread[Runtime.getRuntime().availableProcessors()];
    Phaser sweepDone = new Phaser(threads.length);
    for (int i = 0; i < threads.length; i++) {
      int firstRow = 1 + (SIZE - 2) * i / threads.length;
      int endRow = 1 + (SIZE - 2) * (i + 1) / threads.length;
      threads[i] = new Thread(() -> {
        long start = 0;
        for (int sweep = 0; sweep < WARM_UP_SWEEPS + SWEEPS; sweep++) {
          if (sweep == WARM_UP_SWEEPS) {
            start = System.nanoTime();
          }
          relax(grids[sweep % 2], grids[(sweep + 1) % 2], firstRow, endRow);
          sweepDone.arriveAndAwaitAdvance();
        }
        if (firstRow == 1) {
          System.out.println("nanoseconds " + (System.nanoTime() - start));
        }
      });
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println("checksum " + Arrays.deepHashCode(grids[0]));
  }
}
