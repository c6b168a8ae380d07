// IEEE 754 operators with NaN, infinities, subnormals and signed zeros, including the identities that do not hold.
public class FloatArithmetic {
  static void doubles(Digest digest, double a, double b) {
    digest.add(a + b);
    digest.add(a - b);
    digest.add(a * b);
    digest.add(a / b);
    digest.add(a % b);
    digest.add(-a);
    digest.add(a + 0.0);
    digest.add(0.0 - a);
    digest.add(a * 0.0);
    digest.add(a - a);
    digest.add(a / a);
    digest.add(a / 3.0);
    digest.add(a * 1.0);
  }
  static void floats(Digest digest, float a, float b) {
    digest.add(a + b);
    digest.add(a - b);
    digest.add(a * b);
    digest.add(a / b);
    digest.add(a % b);
    digest.add(-a);
    digest.add(a + 0f);
    digest.add(0f - a);
    digest.add(a * 0f);
    digest.add(a * 2f);
    digest.add(a / 3f);
    digest.add(a + 1f);
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 0; i < Edges.DOUBLES.length; i++) {
      double a = Edges.DOUBLES[i];
      for (int round = 0; round < 5; round++) {
        for (double b : Edges.DOUBLES) {
          doubles(digest, a, b);
          floats(digest, (float) a, (float) b);
        }
      }
      digest.print("edge " + i);
    }
  }
}
