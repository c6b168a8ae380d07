// The results that Math specifies exactly, some of which differ from C's, and StrictMath bit for bit.
// allow-jit: deoptimized

import java.lang.reflect.Method;
import java.util.*;

public class MathSpecialCases {
  static final double INFINITY = Double.POSITIVE_INFINITY;
  static final double[] SPECIAL = {Double.NaN, INFINITY, -INFINITY, 0.0, -0.0};

  public static void main(String[] args) throws Exception {
    for (double x : SPECIAL) {
      System.out.println(
          List.of(Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x), Math.log10(x), Math.sqrt(x)));
      for (double y : new double[] {Double.NaN, INFINITY, -INFINITY, 0, 1, -1, 2, -2, 3, -3, 0.5, -0.5}) {
        System.out.print(Math.pow(x, y) + " " + Math.pow(y, x) + " ");
      }
      System.out.println(Math.fma(x, 0, 1) + " " + Math.fma((float) x, 1f, -0f));
    }
    System.out.println(List.of(Math.pow(-8, 1.0 / 3), Math.pow(-3, 33), Math.log(-1), Math.log10(1e22), Math.log(1)));
    System.out.println(Math.fma(0.1, 10, -1) + " " + Math.fma(0.1f, 10f, -1f));

    Random random = new Random(1);
    for (String name : "sin cos tan asin acos atan sinh cosh tanh log log10 log1p expm1 sqrt".split(" ")) {
      Method function = StrictMath.class.getMethod(name, double.class);
      long digest = 0;
      for (int i = 0; i < 200; i++) {
        digest = 31 * digest + function.invoke(null, random.nextGaussian()).hashCode();
      }
      System.out.println(name + " " + digest);
    }
    System.out.println(StrictMath.atan2(1, -3) + " " + StrictMath.IEEEremainder(10, 3.7));
  }
}
