// Jacobi sweeps of a five-point stencil over a plate with one hot edge.
// group: numeric
public class HeatStencil {
  static final int N = 256;
  static void sweep(double[][] next, double[][] grid) {
    for (int i = 1; i < N - 1; i++) {
      for (int j = 1; j < N - 1; j++) {
        next[i][j] = 0.25 * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]);
      }
    }
  }
  static long iterate(int sweeps) {
    double[][] grid = new double[N][N];
    double[][] next = new double[N][N];
    for (int i = 0; i < N; i++) {
      java.util.Arrays.fill(grid[i], i == 0 ? 100 : 20);
      next[i] = grid[i].clone();
    }
    for (int i = 0; i < sweeps; i++) {
      sweep(next, grid);
      double[][] swap = grid;
      grid = next;
      next = swap;
    }
    return Double.doubleToLongBits(grid[2][N / 2]);
  }
  public static void main(String[] args) {
    Harness.run(args, 400, HeatStencil::iterate);
  }
}
