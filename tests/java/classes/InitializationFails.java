// A failed initialiser runs once. Exceptions are wrapped and errors are not; the class and its subclasses stay
// unusable.
// allow-jit: deoptimized
public class InitializationFails {
  static int runs;
  static Runnable leaked;
  static class Throws {
    static int value;
    static {
      runs++;
      if (runs > 0) {
        throw new IllegalStateException();
      }
    }
    static void call() {}
  }
  static class Sub extends Throws {
    static int own = runs += 100;
  }
  static class Errs {
    static int value;
    static {
      if (runs > 0) {
        throw new AssertionError();
      }
    }
  }
  static class Leaks implements Runnable {
    static int calls;
    static void count() {
      calls++;
    }
    @Override
    public void run() {
      count();
    }
    static {
      leaked = new Leaks();
      for (int i = 0; i < 10000; i++) {
        leaked.run();
      }
      if (calls > 0) {
        throw new ArithmeticException();
      }
    }
  }
  public static void main(String[] args) {
    for (int i = 0; i < 2; i++) {
      Show.result("subclass", () -> Sub.own);
      Show.result("field", () -> Throws.value);
      Show.outcome("call", () -> Throws.call());
      Show.result("new", () -> new Throws());
      Show.result("forName", () -> Class.forName("InitializationFails$Throws"));
      Show.result("error", () -> Errs.value);
      Show.result("leak", () -> Leaks.calls);
    }
    Show.result("static field after the failure", () -> Leaks.calls);
    System.out.println(runs + " " + (leaked instanceof Leaks));
  }
}
