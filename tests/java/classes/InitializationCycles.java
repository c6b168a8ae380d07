// The initialising thread sees a class half done: defaults in later fields, but constants already set.
// allow-jit: deoptimized
public class InitializationCycles {
  static class A {
    static int early = 1;
    static int fromB = B.fromA + 10;
    static int late = 2;
    static final String CONSTANT = "set";
  }
  static class B {
    static int fromA = A.early * 100 + A.late;
    static Object constant = reflect();
  }
  static Object reflect() {
    try {
      return A.class.getDeclaredField("CONSTANT").get(null);
    } catch (ReflectiveOperationException e) {
      return e;
    }
  }
  static class Parent {
    static final Parent DEFAULT = new Child();
    static int size = 5;
  }
  static class Child extends Parent {
    static int own = size + 1;
    final int seen = own * 10 + size;
  }
  enum Planet {
    NEAR,
    FAR;
    static int count = 40;
    final int before = peek();
    static int peek() {
      return count++;
    }
  }
  public static void main(String[] args) {
    System.out.println(A.fromB + " " + B.fromA + " " + B.constant);
    System.out.println(Child.own + " " + ((Child) Parent.DEFAULT).seen + " " + new Child().seen);
    System.out.println(Planet.FAR.before + " " + Planet.count);
  }
}
