// Solves a dense linear system by Gaussian elimination. Rows are dealt to the threads in turn, and all meet after each
// pivot. The matrix is diagonally dominant, so no rows are exchanged.
// kind: scales

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class Elimination {
  static final int N = 2500;

  static class Worker extends Thread {
    private final double[][] matrix;
    private final int index;
    private final CyclicBarrier barrier;

    Worker(double[][] matrix, int index, CyclicBarrier barrier) {
      this.matrix = matrix;
      this.index = index;
      this.barrier = barrier;
    }

    @Override
    public void run() {
      try {
        for (int k = 0; k < N - 1; k++) {
          for (int i = k + 1; i < N; i++) {
            if (i % barrier.getParties() == index) {
              eliminate(matrix[i], matrix[k], k);
            }
          }
          barrier.await();
        }
      } catch (InterruptedException | BrokenBarrierException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  static void eliminate(double[] row, double[] pivotRow, int column) {
    double factor = row[column] / pivotRow[column];
    for (int j = column; j <= N; j++) {
      row[j] -= factor * pivotRow[j];
    }
  }

  static double[] substituteBack(double[][] matrix) {
    double[] x = new double[N];
    for (int i = N - 1; i >= 0; i--) {
      double rest = matrix[i][N];
      for (int j = i + 1; j < N; j++) {
        rest -= matrix[i][j] * x[j];
      }
      x[i] = rest / matrix[i][i];
    }
    return x;
  }

  public static void main(String[] args) throws InterruptedException {
    Random random = new Random(1);
    double[][] matrix = new double[N][N + 1];
    for (int i = 0; i < N; i++) {
      for (int j = 0; j <= N; j++) {
        matrix[i][j] = random.nextDouble();
      }
      matrix[i][i] += N;
    }

    int count = Runtime.getRuntime().availableProcessors();
    CyclicBarrier barrier = new CyclicBarrier(count);
    List<Worker> workers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      workers.add(new Worker(matrix, i, barrier));
    }
    workers.forEach(Thread::start);
    for (Worker worker : workers) {
      worker.join();
    }

    double[] x = substituteBack(matrix);
    System.out.println("x[0] = " + x[0] + ", x[last] = " + x[N - 1]);
  }
}
