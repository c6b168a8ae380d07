// Multiplies a sparse matrix in compressed row storage by a vector.
// map: SparseProduct.multiply

import java.util.Arrays;
import java.util.Random;

public class SparseProduct {
  static void multiply(double[] values, int[] columns, int[] rowStart, double[] x, double[] y) {
    for (int row = 0; row < y.length; row++) {
      double sum = 0;
      for (int at = rowStart[row]; at < rowStart[row + 1]; at++) {
        sum += values[at] * x[columns[at]];
      }
      y[row] = sum;
    }
  }

  public static void main(String[] args) {
    Random random = new Random(12);
    for (int n : new int[] {700, 531}) {
      int[] rowStart = new int[n + 1];
      for (int row = 0; row < n; row++) {
        rowStart[row + 1] = rowStart[row] + random.nextInt(22);
      }
      double[] values = random.doubles(rowStart[n], -5, 5).toArray();
      int[] columns = random.ints(rowStart[n], 0, n).toArray();
      double[] y = new double[n];
      multiply(values, columns, rowStart, random.doubles(n).toArray(), y);
      System.out.println(Arrays.hashCode(y));
    }
  }
}
