// A product is rounded before it is added, and a sum is taken in program order, in vectorised loops too.
public class FloatsAreNotFusedOrReordered {
  static double multiplyAdd(double a, double b, double c) {
    return a * b + c;
  }
  static float multiplyAdd(float a, float b, float c) {
    return a * b + c;
  }
  static double cancel(double a, double b) {
    return (a + b) - a;
  }
  static float sum(float[] values) {
    float sum = 0;
    for (float value : values) {
      sum += value;
    }
    return sum;
  }
  static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
  static void scaleAdd(double[] y, double scale, double[] x) {
    for (int i = 0; i < y.length; i++) {
      y[i] = y[i] * 0.3 + scale * x[i];
    }
  }
  public static void main(String[] args) {
    float[] floats = new float[301];
    double[] x = new double[301];
    double[] y = new double[301];
    for (int i = 0; i < x.length; i++) {
      floats[i] = i % 7 == 0 ? 1e8f : i % 7 == 3 ? -1e8f : 0.37f * i;
      x[i] = 1.0 / (i + 3);
      y[i] = floats[i];
    }
    Digest digest = new Digest();
    for (int i = 1; i < 5000; i++) {
      digest.add(multiplyAdd(1.0 / i, i, -1));
      digest.add(multiplyAdd(1f / i, i, -1f));
      digest.add(cancel(1e16, i * 0.1));
    }
    digest.print("scalar");
    for (int i = 0; i < 400; i++) {
      digest.add(sum(floats));
      digest.add(dot(x, y));
      scaleAdd(y, 0.1 * i, x);
    }
    digest.print("loops");
  }
}
