// Computes C = alpha A B + beta C.
// map: Gemm.multiply

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Gemm {
  static void multiply(double alpha, double[][] a, double[][] b, double beta, double[][] c) {
    int columns = c[0].length;
    for (int i = 0; i < c.length; i++) {
      for (int j = 0; j < columns; j++) {
        c[i][j] *= beta;
      }
      for (int k = 0; k < b.length; k++) {
        for (int j = 0; j < columns; j++) {
          c[i][j] += alpha * a[i][k] * b[k][j];
        }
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

  static void run(Random random, int rows, int columns, int depth) {
    double[][] a = randomMatrix(random, rows, depth);
    double[][] b = randomMatrix(random, depth, columns);
    double[][] c = randomMatrix(random, rows, columns);
    multiply(1.75, a, b, 0.6, c);
    System.out.println(Arrays.deepHashCode(c));
  }

  public static void main(String[] args) {
    Random random = new Random(1);
    if (List.of(args).contains("small")) {
      run(random, 60, 70, 80);
    } else {
      run(random, 20, 25, 30);
      run(random, 31, 17, 13);
    }
  }
}
