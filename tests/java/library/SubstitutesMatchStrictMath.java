// What generated hardware uses in place of natives is close to StrictMath, and the same as % and System.arraycopy.
// An argument gives the number of samples of each kind, for a longer run that also prints the largest errors.
// allow-jit: deoptimized
// stress-every: 5000

import ferry.Memory;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.*;

public class SubstitutesMatchStrictMath {
  static final double LARGEST_ANGLE = 1e6;
  static final double[] SPECIAL = {Double.NaN, Double.POSITIVE_INFINITY, 0, 1};
  static final double[] EDGES = {Double.MIN_VALUE, 2 * Double.MIN_VALUE, Double.MIN_NORMAL, 1e-200, 0.5, 1 - 0x1p-53,
      1 + 0x1p-52, Math.PI / 2, 2, 3, 709.7, 710.4, 711, 745, 1e6, 0x1p53 - 1, 1e200, Double.MAX_VALUE};
  static final Random random = new Random(1);
  static int samples = 40;
  static double largestError;

  static Method substitute(String name, Class<?>... parameters) throws Exception {
    Method method = Class.forName(Memory.class.getPackageName() + ".Substitutes").getDeclaredMethod(name, parameters);
    method.setAccessible(true);
    return method;
  }

  /** The result, or the class of the exception. */
  static Object call(Method method, Object... arguments) throws Exception {
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      return e.getCause().getClass();
    }
  }

  static void check(boolean holds, Method method, Object actual, Object expected, Object... arguments) {
    if (!holds) {
      throw new AssertionError(
          method.getName() + Arrays.deepToString(arguments) + " is " + actual + ", not " + expected);
    }
  }

  static void checkSame(Method method, Object expected, Object... arguments) throws Exception {
    Object actual = call(method, arguments);
    check(actual.equals(expected), method, actual, expected, arguments);
  }

  static void checkClose(Method method, Method strict, Object... arguments) throws Exception {
    double expected = (double) call(strict, arguments);
    double size = Math.abs((double) arguments[0]);
    if (List.of("sin", "cos", "tan").contains(method.getName()) && size > LARGEST_ANGLE && Double.isFinite(size)) {
      checkSame(method, ArithmeticException.class, arguments);
      return;
    }
    double actual = (double) call(method, arguments);
    if (Double.compare(actual, expected) == 0) {
      return;
    }
    boolean mustBeExact = (size == 0 || size == 1 || !Double.isFinite(size)) && expected == Math.rint(expected);
    double bound = mustBeExact ? 0 : method.getName().equals("pow") ? 1e-12 : 1e-14;
    // Infinity counts as the neighbour of the largest double.
    double difference = Math.abs(finite(actual) - finite(expected));
    double error = Math.max(0, difference - Double.MIN_VALUE) / Math.max(Math.abs(finite(expected)), Double.MIN_VALUE);
    check(error < bound && Math.copySign(1, actual) == Math.copySign(1, expected), method, actual, expected, arguments);
    largestError = Math.max(largestError, error);
  }

  static double finite(double x) {
    return Math.max(-Double.MAX_VALUE, Math.min(x, Double.MAX_VALUE));
  }

  static double[] edges() {
    return Arrays.stream(new double[][] {SPECIAL, EDGES})
        .flatMapToDouble(Arrays::stream)
        .flatMap(x -> Arrays.stream(new double[] {x, -x}))
        .toArray();
  }

  static double sample() {
    double unit = 2 * random.nextDouble() - 1;
    return switch (random.nextInt(6)) {
      case 0 -> unit;
      case 1 -> 8 * unit;
      case 2 -> 750 * unit;
      case 3 -> Math.scalb(unit, random.nextInt(80) - 59);
      case 4 -> 1 + Math.scalb(unit, -random.nextInt(53));
      default -> Double.longBitsToDouble(random.nextLong());
    };
  }

  static void checkUnary(String name) throws Exception {
    Method method = substitute(name, double.class);
    Method strict = StrictMath.class.getMethod(name, double.class);
    for (double x : edges()) {
      checkClose(method, strict, x);
    }
    // The multiples of pi / 2 are the zeros and poles of sin, cos and tan. With enough samples, all are tried.
    int multiples = (int) (LARGEST_ANGLE / (Math.PI / 2));
    for (int i = 0; i < samples; i++) {
      checkClose(method, strict, sample());
      double multiple = (1 + i * 7919L % multiples) * (Math.PI / 2);
      for (double x : new double[] {Math.nextDown(multiple), multiple, Math.nextUp(multiple)}) {
        checkClose(method, strict, x);
      }
    }
  }

  static void checkBinary(String name) throws Exception {
    Method method = substitute(name, double.class, double.class);
    Method strict = StrictMath.class.getMethod(name, double.class, double.class);
    double[] edges = edges();
    for (double x : edges) {
      for (double y : edges) {
        checkClose(method, strict, x, y);
      }
    }
    for (int i = 0; i < samples; i++) {
      double x = sample();
      checkClose(method, strict, x, sample());
      checkClose(method, strict, x, Math.rint(sample()));
      // This makes pow's result nearly overflow or underflow, where its error is largest.
      checkClose(method, strict, x, (1450 * random.nextDouble() - 740) / StrictMath.log(Math.abs(x)));
    }
  }

  static void checkExactResults() throws Exception {
    checkSame(substitute("sin", double.class), 1.0, Math.PI / 2);
    checkSame(substitute("cos", double.class), -1.0, Math.PI);
    Method log10 = substitute("log10", double.class);
    for (int n = 0; n <= 22; n++) {
      checkSame(log10, (double) n, Double.parseDouble("1e" + n));
    }
    Method pow = substitute("pow", double.class, double.class);
    for (int base = 2; base < samples; base++) {
      double power = 1;
      for (double n = 0; Math.abs(power) <= 1e13; n++, power *= -base) {
        checkSame(pow, power, (double) -base, n);
      }
    }
  }

  static void checkRemainders() throws Exception {
    Method ofDoubles = substitute("remainder", double.class, double.class);
    Method ofFloats = substitute("remainder", float.class, float.class);
    double[] edges = edges();
    for (int i = 0; i < edges.length * edges.length + samples; i++) {
      boolean isEdge = i < edges.length * edges.length;
      double x = isEdge ? edges[i / edges.length] : sample();
      double y = isEdge ? edges[i % edges.length] : sample();
      checkSame(ofDoubles, x % y, x, y);
      float a = i % 2 == 0 || isEdge ? (float) x : Float.intBitsToFloat(random.nextInt());
      float b = i % 2 == 0 || isEdge ? (float) y : Float.intBitsToFloat(random.nextInt());
      checkSame(ofFloats, a % b, a, b);
    }
  }

  static Object[] arraysOfEachType() {
    return new Object[] {new boolean[] {true, false, false, true}, new byte[] {1, 2, 3, 4}, "abcd".toCharArray(),
        new short[] {1, 2, 3, 4}, new int[] {1, 2, 3, 4}, new long[] {1, 2, 3, 4}, new float[] {1, 2, 3, 4},
        new double[] {1, 2, 3, 4}, new Object[] {"a", "b", 3, null}};
  }

  /** Copies within an array, to another, or to null. An array of objects goes to one that holds only strings. */
  static String copy(Method method, int type, int target, int[] range) throws Exception {
    Object from = arraysOfEachType()[type];
    Class<?> element = from instanceof Object[] ? String.class : from.getClass().getComponentType();
    Object to = target == 0 ? from : target == 1 ? Array.newInstance(element, 5) : null;
    return Arrays.deepToString(new Object[] {call(method, from, range[0], to, range[1], range[2]), from, to});
  }

  static void checkCopies() throws Exception {
    Method real = System.class.getMethod("arraycopy", Object.class, int.class, Object.class, int.class, int.class);
    int most = Integer.MAX_VALUE;
    int[][] ranges = {{0, 0, 4}, {0, 1, 3}, {1, 0, 3}, {0, 1, 4}, {1, 0, 4}, {4, 4, 0}, {5, 0, 0}, {0, 6, 0},
        {-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {1, 1, most}, {most, most, 2}};
    for (int type = 0; type < arraysOfEachType().length; type++) {
      Class<?> array = arraysOfEachType()[type].getClass();
      Method method = substitute("arraycopy", array, int.class, array, int.class, int.class);
      for (int target = 0; target < 3; target++) {
        for (int[] range : ranges) {
          String actual = copy(method, type, target, range);
          String expected = copy(real, type, target, range);
          check(actual.equals(expected), method, actual, expected, array, range);
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      samples = Integer.parseInt(args[0]);
    }
    List<String> binary = List.of("pow", "atan2", "hypot");
    for (String name :
        "exp expm1 log log10 log1p sin cos tan atan asin acos sinh cosh tanh cbrt pow atan2 hypot".split(" ")) {
      largestError = 0;
      if (binary.contains(name)) {
        checkBinary(name);
      } else {
        checkUnary(name);
      }
      System.out.println(args.length > 0 ? name + " " + largestError : name);
    }
    checkExactResults();
    checkRemainders();
    checkCopies();
    System.out.println("remainders and copies are exact");
  }
}
