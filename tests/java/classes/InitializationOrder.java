// JVMS 5.5: what triggers initialisation and what does not; superclasses and interfaces with defaults go first.
// allow-jit: deoptimized
public class InitializationOrder {
  static int log(String name) {
    System.out.println("  " + name);
    return 1;
  }
  interface Bare {
    int MARK = log("Bare");
  }
  interface Root {
    int ROOT = log("Root");
    default void root() {}
  }
  interface WithDefault extends Root, Bare {
    int MARK2 = log("WithDefault");
    default void method() {}
  }
  static class Parent {
    static int inherited = log("Parent");
    static void helper() {}
  }
  static class Child extends Parent implements Bare, WithDefault {
    static final int CONSTANT = 5;
    static {
      log("Child");
    }
    Child(int argument) {}
  }
  static class Reflected {
    static int value = log("Reflected");
  }
  static class Handled {
    static int value = log("Handled");
  }
  interface Deep {
    int DEEP = log("Deep");
    default void deep() {}
  }
  interface Shallow extends Deep {
    int SHALLOW = log("Shallow");
  }
  public static void main(String[] args) throws Throwable {
    System.out.println(
        "constant, array, literal, loading " + Child.CONSTANT + new Child[1].length + Child.class.getSimpleName());
    Class.forName("InitializationOrder$Child", false, Child.class.getClassLoader()).getDeclaredMethods();
    System.out.println("inherited field and method");
    Child.inherited++;
    Child.helper();
    System.out.println("new, before its arguments");
    new Child(log("argument"));
    System.out.println("interface field");
    System.out.println(Child.MARK + Shallow.SHALLOW);
    var field = Reflected.class.getDeclaredField("value");
    System.out.println("reflection");
    field.get(null);
    var getter = java.lang.invoke.MethodHandles.lookup().findStaticGetter(Handled.class, "value", int.class);
    System.out.println("method handle");
    getter.invoke();
  }
}
