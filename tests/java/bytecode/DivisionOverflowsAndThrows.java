// MIN_VALUE / -1 wraps and division by zero throws, even if the result is unused. LLVM leaves both undefined.
// allow-jit: deoptimized
public class DivisionOverflowsAndThrows {
  static int divide(int a, int b) {
    return a / b;
  }
  static int remainder(int a, int b) {
    return a % b;
  }
  static long divide(long a, long b) {
    return a / b;
  }
  static long remainder(long a, long b) {
    return a % b;
  }
  static void unused(int a, int b) {
    int ignored = a / b;
  }
  static long byConstants(int a, long b) {
    return a / -1 + a % -1 + a / 2 + a % 8 + a / 7 + a / Integer.MIN_VALUE + b / -1 + b % -1 + b / 4 + b % 10
        + b / Long.MIN_VALUE;
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 1; i < 5000; i++) {
      digest.add(
          divide(99999, i) + remainder(i, 7) + divide(1L << 40, i) + remainder(-1L << 40, i) + byConstants(-i, i));
      unused(i, i);
    }
    digest.print("warm");
    System.out.println(divide(Integer.MIN_VALUE, -1) + " " + remainder(Integer.MIN_VALUE, -1));
    System.out.println(divide(Long.MIN_VALUE, -1) + " " + remainder(Long.MIN_VALUE, -1));
    for (int a : Edges.INTS) {
      for (int b : Edges.INTS) {
        try {
          digest.add(divide(a, b));
        } catch (ArithmeticException e) {
          digest.add(e.getMessage());
        }
        try {
          digest.add(remainder(a, b));
        } catch (ArithmeticException e) {
          digest.add(e.getMessage());
        }
        try {
          unused(a, b);
        } catch (ArithmeticException e) {
          digest.add(e.getMessage());
        }
      }
    }
    digest.print("int");
    for (long a : Edges.LONGS) {
      for (long b : Edges.LONGS) {
        try {
          digest.add(divide(a, b));
        } catch (ArithmeticException e) {
          digest.add(e.getMessage());
        }
        try {
          digest.add(remainder(a, b));
        } catch (ArithmeticException e) {
          digest.add(e.getMessage());
        }
        digest.add(byConstants((int) a, b));
      }
    }
    digest.print("long");
  }
}
