// JCB: Jacobi's method on a square plate with one hot edge. Each row is an object, and each thread has a band of rows.
//
// Arguments: [SIZE [THREADS [ITERATIONS]]]. The paper has 240, 8 and 25.
public class Jacobi {
  static final class Barrier {
    private final int parties;
    private long arrivals;

    Barrier(int parties) {
      this.parties = parties;
    }

    synchronized void pass() throws InterruptedException {
      long opensAt = (arrivals / parties + 1) * parties;
      if (++arrivals == opensAt) {
        notifyAll();
      }
      while (arrivals < opensAt) {
        wait();
      }
    }
  }

  /** Iteration i reads grids[i % 2] and writes the other. */
  record Band(float[][][] grids, int firstRow, int endRow, int iterations, Barrier barrier) implements Runnable {
    @Override
    public void run() {
      try {
        for (int i = 0; i < iterations; i++) {
          relax(grids[i % 2], grids[(i + 1) % 2]);
          barrier.pass();
        }
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    private void relax(float[][] from, float[][] to) {
      for (int y = firstRow; y < endRow; y++) {
        float[] above = from[y - 1];
        float[] row = from[y];
        float[] below = from[y + 1];
        float[] result = to[y];
        for (int x = 1; x < row.length - 1; x++) {
          result[x] = (above[x] + below[x] + row[x - 1] + row[x + 1]) / 4;
        }
      }
    }
  }

  /** The inside is uneven, so that every iteration changes every band. */
  static float[][] plate(int size) {
    float[][] grid = new float[size][size];
    for (int y = 0; y < size; y++) {
      for (int x = 0; x < size; x++) {
        grid[y][x] = y == 0 ? 100 : (x * x + 3 * y * y) % 41;
      }
    }
    return grid;
  }

  public static void main(String[] args) throws InterruptedException {
    int size = Sizes.argument(args, 0, "SIZE", 240);
    Thread[] threads = new Thread[Sizes.argument(args, 1, "THREADS", 8)];
    int iterations = Sizes.argument(args, 2, "ITERATIONS", 25);
    float[][][] grids = {plate(size), plate(size)};
    Barrier barrier = new Barrier(threads.length);
    int inner = Math.max(size - 2, 0);
    for (int i = 0; i < threads.length; i++) {
      int firstRow = 1 + inner * i / threads.length;
      int endRow = 1 + inner * (i + 1) / threads.length;
      threads[i] = new Thread(new Band(grids, firstRow, endRow, iterations, barrier));
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    double heat = 0;
    for (float[] row : grids[iterations % 2]) {
      for (float cell : row) {
        heat += cell;
      }
    }
    System.out.println("JCB: " + size + "x" + size + ", " + iterations + " iterations, heat " + heat);
  }
}
