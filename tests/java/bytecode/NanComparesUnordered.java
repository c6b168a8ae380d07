// fcmpl, fcmpg, dcmpl and dcmpg under every branch: a comparison with NaN is false, so its negation is true.
public class NanComparesUnordered {
  static int doubles(double a, double b) {
    return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0)
        | (a != b ? 32 : 0) | (!(a < b) ? 64 : 0) | (!(a >= b) ? 128 : 0) | (!(a > b) ? 256 : 0) | (a != a ? 512 : 0);
  }
  static int floats(float a, float b) {
    return (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0) | (a == b ? 16 : 0)
        | (a != b ? 32 : 0) | (!(a < b) ? 64 : 0) | (!(a >= b) ? 128 : 0) | (!(a > b) ? 256 : 0) | (a != a ? 512 : 0);
  }
  static double smaller(double a, double b) {
    return a < b ? a : b;
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int round = 0; round < 5; round++) {
      for (double a : Edges.DOUBLES) {
        for (double b : Edges.DOUBLES) {
          digest.add(doubles(a, b));
          digest.add(floats((float) a, (float) b));
          digest.add(smaller(a, b));
        }
      }
      digest.print("round " + round);
    }
    System.out.println(doubles(Double.NaN, 1) + " " + floats(1, Float.NaN) + " " + doubles(0.0, -0.0));
  }
}
