// StackOverflowError is caught again and again, from small, large, virtual and synchronized frames, in any thread.
// allow-jit: deoptimized
// options: -Xss512k
public class StackOverflowInHotCode {
  static int depth;
  static int unwound;
  static void tail() {
    tail();
  }
  static int even(int n) {
    return n == 0 ? 1 : odd(n - 1);
  }
  static int odd(int n) {
    return n == 0 ? 0 : even(n - 1);
  }
  static long large(long a, double b, Object c, long d, double e, Object f) {
    long g = a * 3;
    double h = b + e;
    return large(d, e, f, g, h, c) + g + (long) h + a + d;
  }
  synchronized void locked() {
    depth++;
    try {
      locked();
    } finally {
      unwound++;
    }
  }
  static int catchAtTheBottom(int level) {
    try {
      return catchAtTheBottom(level + 1);
    } catch (StackOverflowError e) {
      return level > 100 ? 1 : 0;
    }
  }
  static void overflowAll() {
    StackOverflowInHotCode lock = new StackOverflowInHotCode();
    int caught = 0;
    for (int i = 0; i < 30; i++) {
      try {
        tail();
      } catch (StackOverflowError e) {
        caught++;
      }
      try {
        even(-1);
      } catch (StackOverflowError e) {
        caught++;
      }
      try {
        large(i, i, lock, 1, 2, null);
      } catch (StackOverflowError e) {
        caught += e.getStackTrace()[5].getMethodName().equals("large") ? 1 : 0;
      }
      try {
        lock.locked();
      } catch (StackOverflowError e) {
        caught++;
      }
      caught += catchAtTheBottom(0) + even(1000);
    }
    System.out.println(caught + " " + (depth == unwound) + " " + Thread.holdsLock(lock));
  }
  public static void main(String[] args) throws Throwable {
    overflowAll();
    Thread small = new Thread(null, StackOverflowInHotCode::overflowAll, "small", 256 << 10);
    small.start();
    small.join();
    Thread big = new Thread(null, () -> System.out.println(even(300000)), "big", 128 << 20);
    big.start();
    big.join();
  }
}
