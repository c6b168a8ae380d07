// A subclass is loaded by a callee while frames that inlined the only known body are still active.
// expect-jit: deoptimized
public class LateSubclassUndoesInlining {
  static class Shape {
    int sides() {
      return 3;
    }
  }
  static class Square extends Shape {
    @Override
    int sides() {
      return 4;
    }
  }
  static Shape shape = new Shape();
  static Show.Computation[] loaders = {
      () -> shape, () -> Class.forName("LateSubclassUndoesInlining$Square").getDeclaredConstructor().newInstance()};
  static void maybeLoad(int which) throws Throwable {
    shape = (Shape) loaders[which].run();
  }
  static long measure(int depth, int which) throws Throwable {
    long before = shape.sides();
    long below = 0;
    if (depth == 0) {
      maybeLoad(which);
    } else {
      below = measure(depth - 1, which);
    }
    return below * 100 + before * 10 + shape.sides();
  }
  public static void main(String[] args) throws Throwable {
    long total = 0;
    for (int i = 0; i < 10000; i++) {
      total += measure(i & 3, 0);
    }
    System.out.println(total);
    System.out.println(measure(3, 1));
    for (int i = 0; i < 10000; i++) {
      total += measure(i & 3, 0);
    }
    System.out.println(total);
  }
}
