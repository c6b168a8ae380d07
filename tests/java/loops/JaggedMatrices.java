// Checks hoisted for one row say nothing about the next, which may be short, null or the same row again.
// allow-jit: deoptimized

import java.util.Arrays;

public class JaggedMatrices {
  static void relax(double[][] grid, int n) {
    for (int i = 1; i < n - 1; i++) {
      for (int j = 1; j < n - 1; j++) {
        grid[i][j] = (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) / 4;
      }
    }
  }
  static void multiply(double[][] c, double[][] a, int n) {
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        for (int k = 0; k < n; k++) {
          c[i][j] += a[i][k] * a[k][j];
        }
      }
    }
  }
  static double[][] grid(int n) {
    double[][] grid = new double[n][n];
    for (int i = 0; i < n * n; i++) {
      grid[i / n][i % n] = i % 11;
    }
    return grid;
  }
  public static void main(String[] args) {
    double[][] warm = grid(6);
    double[][] product = grid(6);
    for (int fault = 0; fault < 4; fault++) {
      for (int i = 0; i < 2200; i++) {
        relax(warm, 6);
        multiply(product, warm, 4);
      }
      double[][] grid = grid(20);
      double[][] out = grid(20);
      grid[12] = fault == 0 ? new double[13] : fault == 1 ? null : fault == 2 ? grid[11] : new double[19];
      try {
        relax(grid, 20);
      } catch (RuntimeException e) {
        System.out.println(e);
      }
      try {
        multiply(out, grid, 20);
      } catch (RuntimeException e) {
        System.out.println(e);
      }
      System.out.println(
          Arrays.deepHashCode(grid) + " " + Arrays.deepHashCode(out) + " " + Arrays.deepHashCode(product));
    }
  }
}
