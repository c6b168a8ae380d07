// The exceptions that instructions raise: which one wins when several apply, and the messages that programs print.
// allow-jit: deoptimized
public class ImplicitExceptions {
  int field;
  long wide;
  void method() {}
  private void secret() {}
  static int effects;
  static int effect() {
    return ++effects;
  }
  static int run(int kind, ImplicitExceptions object, int[] ints, Object[] objects, Object value, int index) {
    switch (kind) {
      case 0:
        return object.field;
      case 1:
        object.wide = effect();
        return 0;
      case 2:
        object.method();
        return 0;
      case 3:
        object.secret();
        return 0;
      case 4:
        return ints.length;
      case 5:
        return ints[index];
      case 6:
        ints[index] = effect();
        return 0;
      case 7:
        objects[index] = value;
        return 0;
      case 8:
        return ((String) value).length();
      case 9:
        return new long[index].length + new String[index].length;
      case 10:
        synchronized (object) {
          return 1;
        }
      case 11:
        return ((Comparable<?>) value).hashCode();
      default:
        if (object == null) {
          throw null;
        }
        return 0;
    }
  }
  static void attempt(ImplicitExceptions object, int[] ints, Object[] objects, Object value, int index) {
    for (int kind = 0; kind <= 12; kind++) {
      try {
        run(kind, object, ints, objects, value, index);
      } catch (RuntimeException e) {
        // What follows the class names in a failed cast describes modules and loaders.
        String text = e.toString();
        System.out.println(kind + " " + (text.contains(" (") ? text.substring(0, text.indexOf(" (")) : text));
      }
    }
  }
  public static void main(String[] args) {
    ImplicitExceptions object = new ImplicitExceptions();
    int[] ints = new int[2];
    String[] strings = new String[2];
    for (int i = 0; i < 400; i++) {
      attempt(object, ints, strings, "fine", 1);
    }
    attempt(null, null, null, null, -1);
    attempt(object, ints, strings, new int[0], 2);
    attempt(object, ints, strings, new Object(), 0);
    attempt(object, ints, strings, "fine", Integer.MIN_VALUE);
    System.out.println(effects);
  }
}
