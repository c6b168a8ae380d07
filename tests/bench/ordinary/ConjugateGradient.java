// Conjugate gradients solve a banded sparse system in CSR form. Four threads own a range of rows each and meet at a
// barrier three times in an iteration.
// kind: scales

import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class ConjugateGradient {
  static final int NTHREADS = 4;
  static final int N = 120_000;
  static final int ITERATIONS = 830;
  static final int[] OFFSETS = {-210, -209, -97, -31, -12, -5, -2, -1, 0, 1, 2, 5, 12, 31, 97, 209, 210};

  static int[] rowptr, col;
  static double[] val, x, r, p, q;
  static double[] pqPart = new double[NTHREADS];
  static double[] rrPart = new double[NTHREADS];
  static CyclicBarrier barrier = new CyclicBarrier(NTHREADS);

  // The matrix is symmetric and its diagonal just dominates, so it is positive definite.
  static void assemble() {
    rowptr = new int[N + 1];
    col = new int[N * OFFSETS.length];
    val = new double[N * OFFSETS.length];
    int nnz = 0;
    for (int i = 0; i < N; i++) {
      int diag = 0;
      double weight = 0;
      for (int offset : OFFSETS) {
        int j = i + offset;
        if (j < 0 || j >= N) {
          continue;
        }
        col[nnz] = j;
        if (j == i) {
          diag = nnz;
        } else {
          val[nnz] = -1.0 - (i + j) % 5;
          weight -= val[nnz];
        }
        nnz++;
      }
      val[diag] = weight + 1e-4;
      rowptr[i + 1] = nnz;
    }
  }

  static double sum(double[] a) {
    double s = 0;
    for (int i = 0; i < a.length; i++) {
      s += a[i];
    }
    return s;
  }

  static double dot(double[] a, double[] b, int lo, int hi) {
    double s = 0;
    for (int i = lo; i < hi; i++) {
      s += a[i] * b[i];
    }
    return s;
  }

  static class Solver extends Thread {
    int id, lo, hi;

    Solver(int id) {
      this.id = id;
      lo = id * N / NTHREADS;
      hi = (id + 1) * N / NTHREADS;
    }

    void multiply() {
      for (int i = lo; i < hi; i++) {
        double s = 0;
        for (int k = rowptr[i]; k < rowptr[i + 1]; k++) {
          s += val[k] * p[col[k]];
        }
        q[i] = s;
      }
    }

    @Override
    public void run() {
      try {
        rrPart[id] = dot(r, r, lo, hi);
        barrier.await();
        double rr = sum(rrPart);
        for (int it = 0; it < ITERATIONS; it++) {
          multiply();
          pqPart[id] = dot(p, q, lo, hi);
          barrier.await();

          double alpha = rr / sum(pqPart);
          for (int i = lo; i < hi; i++) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
          }
          rrPart[id] = dot(r, r, lo, hi);
          barrier.await();

          double rrNew = sum(rrPart);
          double beta = rrNew / rr;
          rr = rrNew;
          for (int i = lo; i < hi; i++) {
            p[i] = r[i] + beta * p[i];
          }
          barrier.await();
        }
      } catch (InterruptedException | BrokenBarrierException e) {
        throw new RuntimeException(e);
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    assemble();
    x = new double[N];
    q = new double[N];
    r = new double[N];
    for (int i = 0; i < N; i++) {
      r[i] = (double) i / N + i % 11 - 5;
    }
    p = r.clone();

    Solver[] solvers = new Solver[NTHREADS];
    for (int t = 0; t < NTHREADS; t++) {
      solvers[t] = new Solver(t);
      solvers[t].start();
    }
    for (int t = 0; t < NTHREADS; t++) {
      solvers[t].join();
    }
    System.out.println("|x| = " + Math.sqrt(dot(x, x, 0, N)) + ", |r| = " + Math.sqrt(sum(rrPart)));
  }
}
