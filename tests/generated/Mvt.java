// Adds the product of a matrix and a vector to one vector, and that of its transpose to another.
// map: Mvt.accumulate

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Mvt {
  static void accumulate(int n, double[][] a, double[] x1, double[] x2, double[] y1, double[] y2) {
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        x1[i] += a[i][j] * y1[j];
      }
    }
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        x2[i] += a[j][i] * y2[j];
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

  static void run(Random random, int n) {
    double[][] a = randomMatrix(random, n, n);
    double[] x1 = random.doubles(n, -1, 1).toArray();
    double[] x2 = random.doubles(n, -1, 1).toArray();
    double[] y1 = random.doubles(n, -1, 1).toArray();
    double[] y2 = random.doubles(n, -1, 1).toArray();
    accumulate(n, a, x1, x2, y1, y2);
    System.out.println(Arrays.hashCode(x1) + " " + Arrays.hashCode(x2));
  }

  public static void main(String[] args) {
    Random random = new Random(4);
    if (List.of(args).contains("small")) {
      run(random, 120);
    } else {
      run(random, 64);
      run(random, 51);
    }
  }
}
