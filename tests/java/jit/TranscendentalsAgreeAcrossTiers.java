// StrictMath is bit-exact. Math may differ from it by an ulp or two, but gives the same bits cold and hot.
// allow-jit: deoptimized
public class TranscendentalsAgreeAcrossTiers {
  static double[] fast(double x) {
    return new double[] {Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x), Math.log10(x),
        Math.pow(x, 0.5), Math.pow(x, 2), Math.pow(x, 3), Math.pow(2, x), Math.pow(1, x), Math.pow(-1, x),
        Math.atan2(x, -0.0), Math.cbrt(x)};
  }
  static double[] strict(double x) {
    return new double[] {StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x), StrictMath.exp(x), StrictMath.log(x),
        StrictMath.log10(x), StrictMath.pow(x, 0.5), StrictMath.pow(x, 2), StrictMath.pow(x, 3), StrictMath.pow(2, x),
        StrictMath.pow(1, x), StrictMath.pow(-1, x), StrictMath.atan2(x, -0.0), StrictMath.cbrt(x)};
  }
  static boolean close(double a, double b) {
    return Double.compare(a, b) == 0 || Double.isFinite(b) && b != 0 && Math.abs(a - b) <= 2 * Math.ulp(b);
  }
  public static void main(String[] args) {
    double[][] cold = new double[Edges.DOUBLES.length][];
    for (int i = 0; i < cold.length; i++) {
      cold[i] = fast(Edges.DOUBLES[i]);
    }
    Digest digest = new Digest();
    for (int i = 0; i < 5000; i++) {
      double x = i * 0.013;
      fast(x);
      digest.add(StrictMath.asin(x) + 0.0);
      digest.add(StrictMath.sinh(x));
      digest.add(StrictMath.log1p(x));
      digest.add(StrictMath.expm1(x));
      digest.add(StrictMath.IEEEremainder(x, 0.7));
    }
    for (int i = 0; i < cold.length; i++) {
      double[] hot = fast(Edges.DOUBLES[i]);
      double[] exact = strict(Edges.DOUBLES[i]);
      for (int f = 0; f < hot.length; f++) {
        digest.add(exact[f]);
        if (Double.compare(hot[f], cold[i][f]) != 0 || !close(hot[f], exact[f])) {
          System.out.println(
              "function " + f + " of " + Edges.DOUBLES[i] + ": " + cold[i][f] + " " + hot[f] + " " + exact[f]);
        }
      }
    }
    digest.print("strict");
  }
}
