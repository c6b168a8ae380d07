// Spreads heat over a plate with a five-point stencil, back and forth between two grids.
// map: Jacobi2d.diffuse

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Jacobi2d {
  static void diffuse(double[][] a, double[][] b, int steps) {
    for (int step = 0; step < steps; step++) {
      relax(a, b);
      relax(b, a);
    }
  }

  static void relax(double[][] from, double[][] to) {
    int n = from.length;
    for (int i = 1; i < n - 1; i++) {
      for (int j = 1; j < n - 1; j++) {
        to[i][j] = 0.2 * (from[i][j] + from[i][j - 1] + from[i][j + 1] + from[i + 1][j] + from[i - 1][j]);
      }
    }
  }

  static double[][] randomMatrix(Random random, int rows, int columns) {
    double[][] matrix = new double[rows][];
    for (int i = 0; i < rows; i++) {
      matrix[i] = random.doubles(columns, -1, 1).toArray();
    }
    return matrix;
  }

  static void run(Random random, int n, int steps) {
    double[][] a = randomMatrix(random, n, n);
    double[][] b = randomMatrix(random, n, n);
    diffuse(a, b, steps);
    System.out.println(Arrays.deepHashCode(a) + " " + Arrays.deepHashCode(b));
  }

  public static void main(String[] args) {
    Random random = new Random(7);
    if (List.of(args).contains("small")) {
      run(random, 90, 40);
    } else {
      run(random, 32, 6);
      run(random, 21, 9);
    }
  }
}
