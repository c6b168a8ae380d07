// Methods that cannot become hardware, in a class with no main method. A comment with a method's name marks the line
// that its refusal must give.

public class Refused {
  interface Shape {
    int area();
  }

  static final Object LOCK = new Object();
  static int total;

  volatile int limit;
  int[] kept;

  static void prints(int x) {
    System.out.println(x); // prints
  }

  static int recurses(int n) {
    return n < 2 ? n : recurses(n - 1) + recurses(n - 2); // recurses
  }

  static void writesStatic(int x) {
    total += x; // writesStatic
  }

  static void locks(int[] data) {
    synchronized (LOCK) { // locks
      data[0]++;
    }
  }

  int readsVolatile() {
    return limit; // readsVolatile
  }

  static Refused allocates() {
    return new Refused(); // allocates
  }

  void keepsArray(int length) {
    kept = new int[length]; // keepsArray
  }

  static int[][][] makesCube(int side) {
    return new int[side][side][side]; // makesCube
  }

  static String concatenates(int x) {
    return "x" + x; // concatenates
  }

  static int dispatches(Shape shape) {
    return shape.area(); // dispatches
  }

  static native int outside(int x);

  static int callsNative(int x) {
    return outside(x); // callsNative
  }

  static double fuses(double x) {
    return Math.fma(x, x, x); // fuses
  }

  static double grows(double x) {
    return Math.exp(x); // grows
  }

  static int twice(int x) {
    return 2 * x;
  }

  static long twice(long x) {
    return 2 * x;
  }
}
