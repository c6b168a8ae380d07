// The Math methods whose results are exactly specified, at the values where the nearest machine instruction differs.
// allow-jit: deoptimized
public class MathIntrinsics {
  static void unary(Digest digest, double d) {
    float f = (float) d;
    digest.add(Math.abs(d));
    digest.add(Math.abs(f));
    digest.add(Math.sqrt(d));
    digest.add((float) Math.sqrt(f));
    digest.add(Math.floor(d));
    digest.add(Math.ceil(d));
    digest.add(Math.rint(d));
    digest.add(Math.round(d));
    digest.add(Math.round(f));
    digest.add(Math.signum(d));
    digest.add(Math.signum(f));
    digest.add(Math.ulp(d));
    digest.add(Float.floatToIntBits(f * 0f));
    digest.add(Double.isInfinite(d));
  }
  static void binary(Digest digest, double a, double b) {
    digest.add(Math.min(a, b));
    digest.add(Math.max(a, b));
    digest.add(Math.min((float) a, (float) b));
    digest.add(Math.max((float) a, (float) b));
    digest.add(Double.compare(a, b));
    if (b == b) {
      digest.add(Math.copySign(a, b));
    }
  }
  static void integers(Digest digest, long a, long b) {
    digest.add(Math.abs(a));
    digest.add(Math.abs((int) a));
    digest.add(Math.abs((int) a) < 0);
    digest.add(Math.min(a, b));
    digest.add(Math.max((int) a, (int) b));
    digest.add(Math.multiplyHigh(a, b));
    if ((int) b != 0) {
      digest.add(Math.floorDiv(a, b));
      digest.add(Math.floorMod((int) a, (int) b));
    }
  }
  static long exact(int kind, long a, long b) {
    switch (kind) {
      case 0:
        return Math.addExact(a, b);
      case 1:
        return Math.subtractExact(a, b);
      case 2:
        return Math.multiplyExact(a, b);
      case 3:
        return Math.negateExact(a);
      case 4:
        return Math.addExact((int) a, (int) b);
      case 5:
        return Math.multiplyExact((int) a, (int) b);
      case 6:
        return Math.incrementExact((int) a);
      default:
        return Math.toIntExact(a);
    }
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int round = 0; round < 200; round++) {
      for (double d : Edges.DOUBLES) {
        unary(digest, d);
      }
    }
    digest.print("unary");
    for (int round = 0; round < 6; round++) {
      for (double a : Edges.DOUBLES) {
        for (double b : Edges.DOUBLES) {
          binary(digest, a, b);
        }
      }
    }
    digest.print("binary");
    for (int round = 0; round < 8; round++) {
      for (long a : Edges.LONGS) {
        for (long b : Edges.LONGS) {
          integers(digest, a, b);
        }
      }
    }
    digest.print("integers");
    for (int i = 0; i < 4000; i++) {
      digest.add(exact(i & 7, i, 3));
      digest.add(Math.fma(1.0 / (i + 1), i + 1, -1));
    }
    for (long a : Edges.LONGS) {
      for (long b : Edges.LONGS) {
        for (int kind = 0; kind < 8; kind++) {
          try {
            digest.add(exact(kind, a, b));
          } catch (ArithmeticException e) {
            digest.add(e.getMessage());
          }
        }
      }
    }
    digest.print("exact");
  }
}
