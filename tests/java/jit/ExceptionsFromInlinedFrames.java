// An exception raised three inlined calls deep has every frame and line number, and runs each finally on the way.
// allow-jit: deoptimized
public class ExceptionsFromInlinedFrames {
  static int cleanups;
  static int inner(int[] values, int index, int divisor) {
    if (divisor < 0) {
      throw new IllegalStateException();
    }
    int value = values[index];
    return value / divisor;
  }
  static int middle(int[] values, int index, int divisor) {
    try {
      return inner(values, index, divisor) + 1;
    } finally {
      cleanups++;
    }
  }
  static int outer(int[] values, int index, int divisor) {
    return middle(values, index, divisor) * 2;
  }
  public static void main(String[] args) {
    int[] values = {10, 20, 30};
    long total = 0;
    for (int i = 0; i < 60000; i++) {
      int fault = i > 30000 && i % 3000 == 0 ? i / 3000 % 4 : -1;
      try {
        total += outer(fault == 0 ? null : values, fault == 1 ? 3 : i % 3, fault == 2 ? 0 : fault == 3 ? -1 : 2);
      } catch (RuntimeException e) {
        Show.trace(e);
        System.out.println(i + " " + total + " " + cleanups);
      }
    }
    System.out.println(total);
  }
}
