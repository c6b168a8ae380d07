// Gaussian elimination with partial pivoting.
// group: numeric

import java.util.Random;

public class LuDecomposition {
  static final int N = 120;
  static void factor(double[][] a) {
    for (int column = 0; column < N; column++) {
      int pivot = column;
      for (int i = column + 1; i < N; i++) {
        if (Math.abs(a[i][column]) > Math.abs(a[pivot][column])) {
          pivot = i;
        }
      }
      double[] pivotRow = a[pivot];
      a[pivot] = a[column];
      a[column] = pivotRow;
      for (int i = column + 1; i < N; i++) {
        double[] row = a[i];
        double factor = row[column] /= pivotRow[column];
        for (int j = column + 1; j < N; j++) {
          row[j] -= factor * pivotRow[j];
        }
      }
    }
  }
  static long iterate(int matrices) {
    Random random = new Random(2);
    double[][] original = new double[N][N];
    for (double[] row : original) {
      for (int j = 0; j < N; j++) {
        row[j] = random.nextDouble();
      }
    }
    long checksum = 0;
    for (int m = 0; m < matrices; m++) {
      double[][] a = new double[N][];
      for (int i = 0; i < N; i++) {
        a[i] = original[i].clone();
      }
      a[0][0] += m;
      factor(a);
      checksum += Double.doubleToLongBits(a[N - 1][N - 1]);
    }
    return checksum;
  }
  public static void main(String[] args) {
    Harness.run(args, 80, LuDecomposition::iterate);
  }
}
