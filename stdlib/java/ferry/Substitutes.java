package ferry;

/**
 * Plain Java for the natives that generated hardware cannot call. The compiler inlines these in their place.
 *
 * <p>The functions of {@link Math} have no loops and no tables, so that each becomes one pipeline. Their relative error
 * is under 1e-14, or 1e-12 for {@code pow}, plus one rounding if the result is subnormal. They agree with {@code Math}
 * on NaN, infinities and signed zeros. An argument out of range throws, which makes the call fall back to Java.
 *
 * <p>Each polynomial interpolates its function at the Chebyshev nodes of the range that its comment gives.
 */
final class Substitutes {
  private static final double INFINITY = Double.POSITIVE_INFINITY;
  private static final double LN_2 = 0.6931471805599453;
  private static final double LOG2_E = 1.4426950408889634;
  private static final double LOG10_E = 0.4342944819032518;
  private static final double TAN_EIGHTH_PI = 0.41421356237309503;
  private static final long SQRT_2_SIGNIFICAND = 0x16a09e667f3bcdL;
  private static final double LARGEST_ANGLE = 1e6;

  // Constants in parts. All but the last part have so few bits that their products with a quotient are exact.
  private static final double LN_2_HIGH = 0x1.62e42fefa38p-1;
  private static final double LN_2_LOW = 0x1.ef35793c7673p-45;
  private static final double HALF_PI_HIGH = 0x1.921fb544p0;
  private static final double HALF_PI_MIDDLE = 0x1.0b4611a6p-34;
  private static final double HALF_PI_LOW = 0x1.3198a2e037073p-69;

  private Substitutes() {}

  static double exp(double x) {
    double bounded = clamp(x, -750, 710);
    double k = Math.rint(bounded * LOG2_E);
    return scale(1 + expm1Near0(lessLn2Times(bounded, k)), (int) k);
  }

  static double expm1(double x) {
    double bounded = clamp(x, -40, 710);
    double k = Math.rint(bounded * LOG2_E);
    double unscaled = expm1Near0(lessLn2Times(bounded, k)) + (1 - twoTo(-Math.min((int) k, 60)));
    return x == 0 ? x : scale(unscaled, (int) k);
  }

  static double sinh(double x) {
    double size = Math.min(Math.abs(x), 711);
    double k = Math.rint(size * LOG2_E);
    double rest = expm1Near0(lessLn2Times(size, k));
    double halfExp = scale(1 + rest, (int) k - 1);
    // Near 0 the two exponentials would cancel. Both forms share one divider.
    double quotient = (k == 0 ? rest : 0.25) / (k == 0 ? 1 + rest : halfExp);
    return withSignOf(x, k == 0 ? 0.5 * (rest + quotient) : halfExp - quotient);
  }

  static double cosh(double x) {
    double size = Math.min(Math.abs(x), 711);
    double k = Math.rint(size * LOG2_E);
    double halfExp = scale(1 + expm1Near0(lessLn2Times(size, k)), (int) k - 1);
    return halfExp + 0.25 / halfExp;
  }

  static double tanh(double x) {
    double grown = expm1(2 * Math.min(Math.abs(x), 20));
    return withSignOf(x, grown / (grown + 2));
  }

  static double log(double x) {
    return logOrSpecial(x, exponent(x) * LN_2 + log1pNear0(mantissa(x) - 1));
  }

  /** A result that is all but whole is rounded, so that powers of ten are exact. */
  static double log10(double x) {
    double result = log(x) * LOG10_E;
    double whole = Math.rint(result);
    return Math.abs(result - whole) < 0x1p-51 * Math.abs(whole) ? whole : result;
  }

  static double log1p(double x) {
    double sum = 1 + x;
    int exponent = exponent(sum);
    double result = exponent * LN_2 + log1pNear0(exponent == 0 ? x : mantissa(sum) - 1);
    return x == 0 ? x : logOrSpecial(sum, result);
  }

  /** Exact for whole powers of two, and for whole arguments with a whole result of up to 1e13. */
  static double pow(double x, double y) {
    double base = Math.abs(x);
    double log2 = logOrSpecial(base, exponent(base) + log1pNear0(mantissa(base) - 1) * LOG2_E);
    double power = clamp(y * log2, -1080, 1025);
    double k = Math.rint(power);
    double size = scale(1 + expm1Near0((power - k) * LN_2), (int) k);
    boolean isWholePower = isWhole(y);
    if (isWholePower && y > 0 && isWhole(x)) {
      size = Math.rint(size);
    }
    if (!isWholePower && x < 0 && base < INFINITY) {
      size = Double.NaN;
    }
    double result = isWholePower && !isWhole(0.5 * y) ? withSignOf(x, size) : size;
    return y == 0 ? 1 : y == 1 ? x : result;
  }

  /** For |x| up to 1e6. The bound on the relative error holds even for the doubles that are nearest to the zeros. */
  static double sin(double x) {
    checkAngle(x);
    double halfTurns = Math.rint(x * (1 / Math.PI));
    double sine = sinNear0(lessHalfPiTimes(x, 2 * halfTurns));
    return x == 0 ? x : isOdd(halfTurns) ? -sine : sine;
  }

  /** With the range and the error of {@link #sin}. */
  static double cos(double x) {
    checkAngle(x);
    double halfTurns = Math.floor(x * (1 / Math.PI));
    double sine = sinNear0(lessHalfPiTimes(x, 2 * halfTurns + 1));
    return Math.abs(x) < 0x1p-27 ? 1 : isOdd(halfTurns) ? sine : -sine;
  }

  /** With the range and the error of {@link #sin}. The fraction is Lambert's continued one, cut after eight terms. */
  static double tan(double x) {
    checkAngle(x);
    double quarterTurns = Math.rint(x * (2 / Math.PI));
    double r = lessHalfPiTimes(x, quarterTurns);
    double z = r * r;
    double above = r * (2027025 + z * (-270270 + z * (6930 - 36 * z)));
    double below = 2027025 + z * (-945945 + z * (51975 + z * (z - 630)));
    boolean isTurned = isOdd(quarterTurns);
    return x == 0 ? x : (isTurned ? -below : above) / (isTurned ? above : below);
  }

  static double atan(double x) {
    return withSignOf(x, angle(Math.abs(x), 1));
  }

  static double atan2(double y, double x) {
    double rise = Math.abs(y);
    double run = Math.abs(x);
    double larger = Math.max(rise, run);
    double factor = larger > 0x1p1000 ? 0.25 : larger < 0x1p-900 ? 0x1p100 : 1;
    boolean areInfinite = rise == INFINITY && run == INFINITY;
    double angle = angle(areInfinite ? 1 : rise * factor, areInfinite || larger == 0 ? 1 : run * factor);
    return withSignOf(y, hasSignBit(x) ? Math.PI - angle : angle);
  }

  static double asin(double x) {
    return withSignOf(x, angle(Math.abs(x), Math.sqrt((1 - x) * (1 + x))));
  }

  static double acos(double x) {
    double angle = angle(Math.sqrt((1 - x) * (1 + x)), Math.abs(x));
    return x < 0 ? Math.PI - angle : angle;
  }

  static double cbrt(double x) {
    double size = Math.abs(x);
    int exponent = exponent(size);
    int third = ((exponent + 1200) * 21846 >> 16) - 400; // The floor of exponent / 3.
    int left = exponent - 3 * third;
    double m = mantissa(size);
    // m^(-1/3), for m from sqrt(1/2) to sqrt(2).
    double p = 0.12474055895636721;
    p = p * m - 0.6869060714891523;
    p = p * m + 1.5369933614033604;
    p = p * m - 1.845190787795483;
    p = p * m + 1.8703346450078002;
    double inverse = p * (left == 0 ? 1 : left == 1 ? 0.7937005259840998 : 0.6299605249474366);
    double guess = m * twoTo(left) * inverse * inverse;
    // The root is guess * (1 - d)^(-2/3), and d is so small that four terms of that series do.
    double d = 1 - guess * inverse;
    double root = guess + guess * d * (2.0 / 3 + d * (5.0 / 9 + d * (40.0 / 81)));
    return size > 0 && size < INFINITY ? withSignOf(x, root * twoTo(third)) : x;
  }

  static double hypot(double x, double y) {
    double larger = Math.max(Math.abs(x), Math.abs(y));
    int shift = larger > 0x1p450 ? -600 : larger < 0x1p-450 ? 600 : 0;
    double a = x * twoTo(shift);
    double b = y * twoTo(shift);
    return Math.abs(x) == INFINITY || Math.abs(y) == INFINITY ? INFINITY : Math.sqrt(a * a + b * b) * twoTo(-shift);
  }

  /** Exactly {@code x % y}, by long division with one bit in each iteration. */
  static double remainder(double x, double y) {
    double dividend = Math.abs(x);
    double divisor = Math.abs(y);
    if (!(dividend < INFINITY && divisor > 0)) {
      return Double.NaN;
    }
    if (dividend < divisor) {
      return x;
    }
    long rest = significand(dividend);
    long unit = significand(divisor);
    int lastPlace = lastPlace(divisor);
    for (int steps = lastPlace(dividend) - lastPlace; steps > 0; steps--) {
      rest = (rest >= unit ? rest - unit : rest) << 1;
    }
    return withSignOf(x, scale(rest >= unit ? rest - unit : rest, lastPlace));
  }

  static float remainder(float x, float y) {
    return (float) remainder((double) x, (double) y);
  }

  static void arraycopy(boolean[] from, int fromStart, boolean[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static void arraycopy(byte[] from, int fromStart, byte[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static void arraycopy(char[] from, int fromStart, char[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static void arraycopy(short[] from, int fromStart, short[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static void arraycopy(int[] from, int fromStart, int[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static void arraycopy(long[] from, int fromStart, long[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static void arraycopy(float[] from, int fromStart, float[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static void arraycopy(double[] from, int fromStart, double[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static void arraycopy(Object[] from, int fromStart, Object[] to, int toStart, int length) {
    checkRanges(from.length, fromStart, to.length, toStart, length);
    if (from == to && fromStart < toStart) {
      for (int i = length - 1; i >= 0; i--) {
        to[toStart + i] = from[fromStart + i];
      }
    } else {
      for (int i = 0; i < length; i++) {
        to[toStart + i] = from[fromStart + i];
      }
    }
  }

  static boolean[] copyOf(boolean[] array) {
    boolean[] copy = new boolean[array.length];
    for (int i = 0; i < array.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static byte[] copyOf(byte[] array) {
    byte[] copy = new byte[array.length];
    for (int i = 0; i < array.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static char[] copyOf(char[] array) {
    char[] copy = new char[array.length];
    for (int i = 0; i < array.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static short[] copyOf(short[] array) {
    short[] copy = new short[array.length];
    for (int i = 0; i < array.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static int[] copyOf(int[] array) {
    int[] copy = new int[array.length];
    for (int i = 0; i < array.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static long[] copyOf(long[] array) {
    long[] copy = new long[array.length];
    for (int i = 0; i < array.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static float[] copyOf(float[] array) {
    float[] copy = new float[array.length];
    for (int i = 0; i < array.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  static double[] copyOf(double[] array) {
    double[] copy = new double[array.length];
    for (int i = 0; i < array.length; i++) {
      copy[i] = array[i];
    }
    return copy;
  }

  private static void checkRanges(int fromLength, int fromStart, int toLength, int toStart, int length) {
    if ((fromStart | toStart | length) < 0 || length > fromLength - fromStart || length > toLength - toStart) {
      throw new ArrayIndexOutOfBoundsException();
    }
  }

  private static void checkAngle(double x) {
    if (Math.abs(x) > LARGEST_ANGLE && Math.abs(x) < INFINITY) {
      throw new ArithmeticException();
    }
  }

  /** For |r| up to ln(2) / 2. */
  private static double expm1Near0(double r) {
    double p = 2.5100472505694996e-08;
    p = p * r + 2.7620201591031547e-07;
    p = p * r + 2.7557268276905696e-06;
    p = p * r + 2.4801521057868204e-05;
    p = p * r + 0.00019841269863171557;
    p = p * r + 0.0013888888917367081;
    p = p * r + 0.008333333333330039;
    p = p * r + 0.041666666666623824;
    p = p * r + 0.16666666666666669;
    p = p * r + 0.5000000000000001;
    return r + r * r * p;
  }

  /** For 1 + f from sqrt(1/2) to sqrt(2), as 2 atanh(s / 2). */
  private static double log1pNear0(double f) {
    double s = f / (1 + 0.5 * f);
    double z = s * s;
    double p = 4.460765853513077e-06;
    p = p * z + 1.871542240010725e-05;
    p = p * z + 8.878364529636525e-05;
    p = p * z + 0.0004340275608426594;
    p = p * z + 0.0022321428614137414;
    p = p * z + 0.012499999999968512;
    p = p * z + 0.08333333333333337;
    return s + s * z * p;
  }

  /** For |r| up to pi / 2. The first coefficient is a little raised, so that the ends reach 1 and -1. */
  private static double sinNear0(double r) {
    double z = r * r;
    double p = -7.408034017651722e-13;
    p = p * z + 1.605097160362982e-10;
    p = p * z - 2.505197290537901e-08;
    p = p * z + 2.7557318055499584e-06;
    p = p * z - 0.00019841269836468067;
    p = p * z + 0.008333333333325931;
    p = p * z - 0.1666666666666665;
    return clamp(r + r * z * p, -1, 1);
  }

  /** The angle of a point in the first quadrant. The polynomial is for |t| up to tan(pi / 8). */
  private static double angle(double rise, double run) {
    boolean isFlat = rise <= TAN_EIGHTH_PI * run;
    boolean isSteep = run <= TAN_EIGHTH_PI * rise;
    double t = (isFlat ? rise : isSteep ? -run : rise - run) / (isFlat ? run : isSteep ? rise : rise + run);
    double z = t * t;
    double p = -0.027230204129571136;
    p = p * z + 0.05168662080423891;
    p = p * z - 0.065508621995021;
    p = p * z + 0.07681039101921847;
    p = p * z - 0.0909025549804379;
    p = p * z + 0.11111089630927445;
    p = p * z - 0.1428571393002015;
    p = p * z + 0.19999999997722234;
    p = p * z - 0.3333333333333092;
    return (isFlat ? 0 : isSteep ? Math.PI / 2 : Math.PI / 4) + (t + t * z * p);
  }

  private static double lessLn2Times(double x, double k) {
    return x - k * LN_2_HIGH - k * LN_2_LOW;
  }

  private static double lessHalfPiTimes(double x, double k) {
    return x - k * HALF_PI_HIGH - k * HALF_PI_MIDDLE - k * HALF_PI_LOW;
  }

  private static double logOrSpecial(double x, double logarithm) {
    return x == INFINITY ? x : x > 0 ? logarithm : x == 0 ? -INFINITY : Double.NaN;
  }

  /** A positive, finite x is significand(x) * 2^lastPlace(x), with exactly 53 bits in the significand. */
  private static long significand(double x) {
    long bits = Double.doubleToRawLongBits(x);
    return x < Double.MIN_NORMAL ? bits << Long.numberOfLeadingZeros(bits) - 11 : bits & (1L << 52) - 1 | 1L << 52;
  }

  private static int lastPlace(double x) {
    long bits = Double.doubleToRawLongBits(x);
    return x < Double.MIN_NORMAL ? -1063 - Long.numberOfLeadingZeros(bits) : (int) (bits >> 52) - 1075;
  }

  /** A positive, finite x is mantissa(x) * 2^exponent(x), with the mantissa from sqrt(1/2) to sqrt(2). */
  private static double mantissa(double x) {
    long fraction = significand(x) & (1L << 52) - 1;
    return Double.longBitsToDouble(fraction | (reachesSqrt2(x) ? 1022L : 1023L) << 52);
  }

  private static int exponent(double x) {
    return lastPlace(x) + (reachesSqrt2(x) ? 53 : 52);
  }

  private static boolean reachesSqrt2(double x) {
    return significand(x) >= SQRT_2_SIGNIFICAND;
  }

  /** In two steps, since 2^k itself may be out of range. Only the second one rounds. */
  private static double scale(double x, int k) {
    return x * twoTo(k >> 1) * twoTo(k - (k >> 1));
  }

  private static double twoTo(int k) {
    return Double.longBitsToDouble((long) (k + 1023) << 52);
  }

  private static double withSignOf(double x, double size) {
    return hasSignBit(x) ? -size : size;
  }

  private static boolean hasSignBit(double x) {
    return Double.doubleToRawLongBits(x) < 0;
  }

  private static double clamp(double x, double low, double high) {
    return Math.max(low, Math.min(x, high));
  }

  private static boolean isWhole(double x) {
    return Math.rint(x) == x;
  }

  private static boolean isOdd(double whole) {
    return ((int) whole & 1) != 0;
  }
}
