// Multiplies a vector by a matrix, and then by its transpose.
// map: Atax.normalProduct

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Atax {
  static void normalProduct(double[][] a, double[] x, double[] ax, double[] y) {
    for (int j = 0; j < y.length; j++) {
      y[j] = 0;
    }
    for (int i = 0; i < a.length; i++) {
      double sum = 0;
      for (int j = 0; j < x.length; j++) {
        sum += a[i][j] * x[j];
      }
      ax[i] = sum;
      for (int j = 0; j < y.length; j++) {
        y[j] += a[i][j] * sum;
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

  static void run(Random random, int rows, int columns) {
    double[][] a = randomMatrix(random, rows, columns);
    double[] x = random.doubles(columns, -1, 1).toArray();
    double[] ax = new double[rows];
    double[] y = new double[columns];
    normalProduct(a, x, ax, y);
    System.out.println(Arrays.hashCode(ax) + " " + Arrays.hashCode(y));
  }

  public static void main(String[] args) {
    Random random = new Random(2);
    if (List.of(args).contains("small")) {
      run(random, 116, 124);
    } else {
      run(random, 58, 62);
      run(random, 37, 91);
    }
  }
}
