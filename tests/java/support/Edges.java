// The values at which arithmetic changes its behaviour.
final class Edges {
  static final int[] INTS = {0, 1, -1, 2, -2, 3, 7, -7, 31, 32, 33, 63, 64, 127, 128, -128, 255, 256, 32767, 32768,
      -32769, 65535, 65536, 16777217, 0x55555555, Integer.MAX_VALUE - 1, Integer.MAX_VALUE, Integer.MIN_VALUE,
      Integer.MIN_VALUE + 1};
  static final long[] LONGS = {0, 1, -1, 2, -2, 7, -7, 31, 32, 63, 64, 65, Integer.MAX_VALUE, Integer.MIN_VALUE,
      1L << 31, 1L << 32, -(1L << 32), (1L << 53) + 1, 0x4000004000000001L, 0x123456789ABCDEFL, Long.MAX_VALUE,
      Long.MIN_VALUE, Long.MIN_VALUE + 1};
  static final double[] DOUBLES = {0.0, -0.0, 1, -1, 0.5, -0.5, 0.49999999999999994, 1.5, 2.5, -2.5, 0.1, 3, 255.9,
      65536.5, 2147483647.5, 2147483648.0, -2147483649.0, 4503599627370497.0, 9.223372036854775807E18, -1e19, 1e300,
      1e-40, Float.MAX_VALUE, Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Double.POSITIVE_INFINITY,
      Double.NEGATIVE_INFINITY, Double.NaN};
  private Edges() {}
}
