// A class whose initialiser has not begun is not spoilt by a stack overflow, and one whose initialiser overflows fails
// in the usual way. Each handler below runs with a little more room than the last, so one of them meets every limit.
// allow-jit: deoptimized

public class InitializationAtStackLimit {
  static class Base {}

  static class Middle extends Base {}

  interface WithBody {
    default void body() {}
  }

  static class Leaf extends Middle implements WithBody {}

  static class Endless {
    static int value = recurse();

    static int recurse() {
      return recurse() + 1;
    }
  }

  static void atTheLimit(Runnable action) {
    try {
      atTheLimit(action);
    } catch (StackOverflowError overflow) {
      action.run();
    }
  }

  static void attempt(Runnable action) {
    try {
      atTheLimit(action);
      System.out.println("completed");
    } catch (IllegalStateException | LinkageError thrown) {
      System.out.println(thrown.getClass().getName());
    }
  }

  static void seekMissingClass() {
    try {
      Class.forName("no.Such");
    } catch (ClassNotFoundException expected) {
      throw new IllegalStateException();
    }
  }

  public static void main(String[] args) {
    // Loaded now, so that only their initialisation is left.
    System.out.println(Leaf.class.getSimpleName() + " " + Endless.class.getSimpleName());
    attempt(() -> new Leaf());
    attempt(() -> { throw new IllegalStateException(); });
    attempt(InitializationAtStackLimit::seekMissingClass);
    attempt(() -> Endless.value++);
    try {
      Endless.value++;
    } catch (NoClassDefFoundError thrown) {
      System.out.println(thrown.getMessage());
    }
  }
}
