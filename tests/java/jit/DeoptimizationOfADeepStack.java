// Thousands of compiled frames are invalidated at once; each needs more room when it resumes in the interpreter.
// expect-jit: deoptimized
public class DeoptimizationOfADeepStack {
  static class Base {
    int value() {
      return 1;
    }
  }
  static class Late extends Base {
    @Override
    int value() {
      return 2;
    }
  }
  static Base current = new Base();
  static long descend(int depth, boolean load) throws ReflectiveOperationException {
    if (depth == 0) {
      if (load) {
        current = (Base) Class.forName("DeoptimizationOfADeepStack$Late").getDeclaredConstructor().newInstance();
        System.gc();
      }
      return 0;
    }
    int[] own = {depth * current.value()};
    return descend(depth - 1, load) + own[0] * current.value();
  }
  public static void main(String[] args) throws Throwable {
    long total = 0;
    for (int i = 0; i < 3000; i++) {
      total += descend(10, false);
    }
    System.out.println(total);
    System.out.println(descend(3000, true));
    System.out.println(descend(3000, false));
  }
}
