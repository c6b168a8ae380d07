// Dense multiplication of square matrices held as arrays of rows.
// group: numeric
public class MatrixMultiply {
  static final int N = 96;
  static double[][] multiply(double[][] a, double[][] b) {
    double[][] c = new double[N][N];
    for (int i = 0; i < N; i++) {
      for (int k = 0; k < N; k++) {
        for (int j = 0; j < N; j++) {
          c[i][j] += a[i][k] * b[k][j];
        }
      }
    }
    return c;
  }
  static long iterate(int products) {
    double[][] a = new double[N][N];
    for (int i = 0; i < N; i++) {
      for (int j = 0; j < N; j++) {
        a[i][j] = ((i * 7 + j * 3) % 11 + 1) / (6.0 * N);
      }
    }
    double[][] power = a;
    for (int i = 0; i < products; i++) {
      power = multiply(power, a);
    }
    return Double.doubleToLongBits(power[3][5]);
  }
  public static void main(String[] args) {
    Harness.run(args, 50, MatrixMultiply::iterate);
  }
}
