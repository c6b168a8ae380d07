// Calls into a user's library: name mangling, every argument and result type, registration, and synchronized natives.
// allow-jit: deoptimized
public class NativeCalls {
  static native boolean echo(boolean value);
  static native byte echo(byte value);
  static native char echo(char value);
  static native short echo(short value);
  static native float echo(float value);
  static native Object echo(int[] first, String second);
  static native double many(byte a, double b, int[] c, long d, float e, char f, double g, short h, double i, double j,
      float k, double l, double m, double n, int o, float p, long q, int[] r);
  static native int under_scor\u00e9();
  static native int registered(int value);
  static native void missing();
  static native int recurse(int depth);
  synchronized native boolean holdsOwnLock();
  static int back(int depth) {
    if (depth == 50) {
      System.gc();
    }
    return depth == 0 ? 0 : recurse(depth - 1) + 1;
  }
  public static void main(String[] args) {
    Show.outcome("before loading", () -> echo(true));
    Show.outcome("no such library", () -> System.loadLibrary("absent"));
    System.loadLibrary("NativeCalls");
    System.loadLibrary("NativeCalls");
    Digest digest = new Digest();
    NativeCalls object = new NativeCalls();
    for (int i = 0; i < 25000; i++) {
      int[] array = new int[i % 5];
      digest.add(echo(i % 2 == 0));
      digest.add(echo((byte) i));
      digest.add(echo((char) -i));
      digest.add(echo((short) -i));
      digest.add(echo(i / 3f));
      digest.add(echo(array, null) == array);
      digest.add(registered(i));
      digest.add(object.holdsOwnLock());
      digest.add(many((byte) -i, 1, array, -2, 3, (char) -i, 4, (short) -i, 5, 6, 7, 8, 9, 10, i, 11, 1L << 40, null));
    }
    digest.print("calls");
    System.out.println(
        under_scor\u00e9() + " " + echo(null, "second") + " " + recurse(100) + " " + Thread.holdsLock(object));
    Show.outcome("missing", NativeCalls::missing);
    Show.result("endless", () -> recurse(-1));
  }
}
