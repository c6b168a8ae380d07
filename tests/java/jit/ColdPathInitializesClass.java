// Compiled code reaches a class that is not loaded yet. Its initialiser runs then, not at compile time, and may fail.
// allow-jit: deoptimized
public class ColdPathInitializesClass {
  static int shared;
  static int announce(String name) {
    System.out.println("initialising " + name);
    shared += 1000;
    System.gc();
    return name.length();
  }
  static class Read {
    static int value = announce("Read");
  }
  static class Written {
    static int value = announce("Written");
  }
  static class Called {
    static {
      announce("Called");
    }
    static int call() {
      return 3;
    }
  }
  static class Created {
    static {
      announce("Created");
    }
  }
  static class OnlyNamed {
    static {
      announce("OnlyNamed");
    }
  }
  static class Broken {
    static int value = 1 / (announce("Broken") - 6);
  }
  static int work(int kind, Object object) {
    int before = shared;
    int result = 0;
    switch (kind) {
      case 1:
        result = Read.value;
        break;
      case 2:
        Written.value = 4;
        result = Written.value;
        break;
      case 3:
        result = Called.call();
        break;
      case 4:
        new Created();
        break;
      case 5:
        result = new OnlyNamed[2].length + (object instanceof OnlyNamed ? 1 : 0) + OnlyNamed.class.getName().length();
        break;
      case 6:
      case 7:
        result = Broken.value;
        break;
      default:
        break;
    }
    return result + shared - before;
  }
  public static void main(String[] args) {
    for (int kind = 1; kind <= 7; kind++) {
      for (int i = 0; i < 6000; i++) {
        work(i % Math.min(kind, 6), args);
      }
      System.out.println("about to take path " + kind);
      try {
        System.out.println(work(kind, args));
      } catch (LinkageError e) {
        System.out.println(Show.names(e));
      }
    }
  }
}
