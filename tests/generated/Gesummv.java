// Computes y = alpha A x + beta B x.
// map: Gesummv.combine

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Gesummv {
  static void combine(double alpha, double[][] a, double beta, double[][] b, double[] x, double[] y) {
    for (int i = 0; i < y.length; i++) {
      double ax = 0;
      double bx = 0;
      for (int j = 0; j < x.length; j++) {
        ax += a[i][j] * x[j];
        bx += b[i][j] * x[j];
      }
      y[i] = alpha * ax + beta * bx;
    }
  }

  static double[][] randomMatrix(Random random, int rows, int columns) {
    double[][] matrix = new double[rows][];
    for (int i = 0; i < rows; i++) {
      matrix[i] = random.doubles(columns, -1, 1).toArray();
    }
    return matrix;
  }

  static void run(Random random, int n) {
    double[][] a = randomMatrix(random, n, n);
    double[][] b = randomMatrix(random, n, n);
    double[] x = random.doubles(n, -1, 1).toArray();
    double[] y = new double[n];
    combine(1.75, a, 0.6, b, x, y);
    System.out.println(Arrays.hashCode(y));
  }

  public static void main(String[] args) {
    Random random = new Random(5);
    if (List.of(args).contains("small")) {
      run(random, 90);
    } else {
      run(random, 80);
      run(random, 73);
    }
  }
}
