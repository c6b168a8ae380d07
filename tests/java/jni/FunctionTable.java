// Native code uses the JNI function table, with collections in between, and reports what it sees through log().
// allow-jit: deoptimized
public class FunctionTable {
  static class Base {
    int who() {
      return 1;
    }
  }
  static class Target extends Base {
    boolean z;
    byte b;
    char c;
    short s;
    int i;
    long j;
    float f;
    double d;
    Object l;
    static boolean staticZ;
    static byte staticB;
    static char staticC;
    static short staticS;
    static int staticI;
    static long staticJ;
    static float staticF;
    static double staticD;
    static Object staticL;
    Target(int i) {
      this.i = i;
    }
    @Override
    int who() {
      return 2;
    }
    boolean twice(boolean v) {
      return !v;
    }
    byte twice(byte v) {
      return (byte) (v * 2);
    }
    char twice(char v) {
      return (char) (v * 2);
    }
    short twice(short v) {
      return (short) (v * 2);
    }
    int twice(int v) {
      return v * 2;
    }
    long twice(long v) {
      return v * 2;
    }
    float twice(float v) {
      return v * 2;
    }
    double twice(double v) {
      return v * 2;
    }
    static boolean same(boolean v) {
      return v;
    }
    static byte same(byte v) {
      return v;
    }
    static char same(char v) {
      return v;
    }
    static short same(short v) {
      return v;
    }
    static int same(int v) {
      return v;
    }
    static long same(long v) {
      return v;
    }
    static float same(float v) {
      return v;
    }
    static double same(double v) {
      return v;
    }
  }
  static void log(String line) {
    System.out.println(line);
  }
  static void show(Object object) {
    System.out.println(object instanceof Throwable ? object.getClass().getName() : object);
  }
  static void collect() {
    System.gc();
  }
  static native void primitives(Target target);
  static native void objects(Target target, byte[] classFile, ClassLoader loader);
  static native void strings(String latin, String wide);
  static native void references();
  static native void exceptions() throws java.io.IOException;
  static native void threads(Object lock);
  public static void main(String[] args) {
    System.loadLibrary("FunctionTable");
    Target target = new Target(0);
    primitives(target);
    System.out.println(
        java.util.List.of(target.z, target.b, (int) target.c, target.s, target.i, target.j, target.f, target.d));
    System.out.println(java.util.List.of(Target.staticZ, Target.staticB, (int) Target.staticC, Target.staticS,
        Target.staticI, Target.staticJ, Target.staticF, Target.staticD));
    objects(target, new ClassBuilder(55, "Defined").toBytes(), new BytesLoader());
    System.out.println((target.l == target) + " " + (Target.staticL == target));
    strings("caf\u00e9", "\u20ac\0\ud83d\ude00");
    references();
    try {
      exceptions();
    } catch (java.io.IOException e) {
      System.out.println(e.getMessage());
      Show.trace(e);
    }
    threads(target);
  }
}
