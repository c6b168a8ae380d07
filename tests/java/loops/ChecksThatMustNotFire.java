// A check that is hoisted must not throw when the access would never have run: no trips, an early exit, a condition.
// allow-jit: deoptimized
public class ChecksThatMustNotFire {
  int[] data;
  int scale = 3;
  static int sum(int[] a, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += a[i];
    }
    return sum;
  }
  static int throughField(ChecksThatMustNotFire holder, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += holder.data[i] * holder.scale;
    }
    return sum;
  }
  static int invariants(int[] a, int index, int divisor, Object text, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += a[index] + 100 / divisor + ((String) text).length();
    }
    return sum;
  }
  static int find(int[] a, int wanted, int limit) {
    for (int i = 0; i < limit; i++) {
      if (a[i] == wanted) {
        return i;
      }
    }
    return -1;
  }
  static int guarded(int[] a, int[] optional, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      if (i > 0 && i < a.length) {
        sum += a[i - 1];
      }
      if (optional != null) {
        sum += optional[i];
      }
    }
    return sum;
  }
  public static void main(String[] args) {
    int[] a = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    ChecksThatMustNotFire holder = new ChecksThatMustNotFire();
    holder.data = a;
    long total = 0;
    for (int i = 0; i < 5000; i++) {
      total += sum(a, 10) + throughField(holder, 10) + invariants(a, 2, 3, "abc", 10) + find(a, i % 12, 10)
          + guarded(a, a, 10);
    }
    System.out.println(total);
    for (int i = 0; i < 3000; i++) {
      total += sum(null, -(i & 1)) + throughField(null, 0) + invariants(null, -1, 0, a, 0)
          + invariants(a, 99, 0, null, Integer.MIN_VALUE) + find(a, 10, Integer.MAX_VALUE) + guarded(a, null, 20);
    }
    System.out.println(total);
    Show.result("one trip", () -> sum(null, 1));
    Show.result("first of three faults", () -> invariants(a, 99, 0, a, 1));
    Show.result("second of three faults", () -> invariants(a, 0, 0, a, 1));
    Show.result("not found", () -> find(a, 11, 11));
  }
}
