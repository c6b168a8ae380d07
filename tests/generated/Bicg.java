// The two products of a biconjugate gradient step: A times p, and the transpose of A times r.
// map: Bicg.products

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Bicg {
  static void products(double[][] a, double[] p, double[] r, double[] q, double[] s) {
    for (int j = 0; j < s.length; j++) {
      s[j] = 0;
    }
    for (int i = 0; i < q.length; i++) {
      q[i] = 0;
      for (int j = 0; j < s.length; j++) {
        s[j] += r[i] * a[i][j];
        q[i] += a[i][j] * p[j];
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
    double[] p = random.doubles(columns, -1, 1).toArray();
    double[] r = random.doubles(rows, -1, 1).toArray();
    double[] q = new double[rows];
    double[] s = new double[columns];
    products(a, p, r, q, s);
    System.out.println(Arrays.hashCode(q) + " " + Arrays.hashCode(s));
  }

  public static void main(String[] args) {
    Random random = new Random(3);
    if (List.of(args).contains("small")) {
      run(random, 124, 116);
    } else {
      run(random, 84, 76);
      run(random, 53, 101);
    }
  }
}
