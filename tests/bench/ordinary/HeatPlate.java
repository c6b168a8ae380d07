// Heat spreads over a square plate with a hot edge. Each thread updates a band of rows, and all meet after each step.
// kind: scales

import java.util.Arrays;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class HeatPlate {
  static final int SIZE = 1200;
  static final int STEPS = 2800;

  static double[][] current = new double[SIZE][SIZE];
  static double[][] next = new double[SIZE][SIZE];

  static void swap() {
    double[][] old = current;
    current = next;
    next = old;
  }

  static void relax(double[][] from, double[][] to, int firstRow, int endRow) {
    for (int i = firstRow; i < endRow; i++) {
      for (int j = 1; j < SIZE - 1; j++) {
        to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < SIZE; i++) {
      Arrays.fill(current[i], 20 + i % 7);
      current[i][0] = 100;
      next[i] = current[i].clone();
    }

    int count = Runtime.getRuntime().availableProcessors();
    CyclicBarrier barrier = new CyclicBarrier(count, HeatPlate::swap);
    Thread[] threads = new Thread[count];
    for (int t = 0; t < count; t++) {
      int firstRow = 1 + (SIZE - 2) * t / count;
      int endRow = 1 + (SIZE - 2) * (t + 1) / count;
      threads[t] = new Thread(() -> {
        try {
          for (int step = 0; step < STEPS; step++) {
            relax(current, next, firstRow, endRow);
            barrier.await();
          }
        } catch (InterruptedException | BrokenBarrierException e) {
          throw new IllegalStateException(e);
        }
      });
      threads[t].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }

    double total = 0;
    for (double[] row : current) {
      for (double value : row) {
        total += value;
      }
    }
    System.out.println("mean temperature " + total / (SIZE * SIZE));
  }
}
