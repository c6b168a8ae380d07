// Removing a box must not change ==: small values share one object, and a null box still throws.
// allow-jit: deoptimized
public class BoxesKeepTheirIdentity {
  static int identities(int value) {
    Object a = value;
    Object b = value;
    Object c = a;
    Object wide = (long) value;
    Object letter = (char) value;
    return (a == b ? 1 : 0) | (a == c ? 2 : 0) | (wide == Long.valueOf(value) ? 4 : 0)
        | (letter == Character.valueOf((char) value) ? 8 : 0) | (new Object() == new Object() ? 16 : 0)
        | (a.equals(wide) ? 32 : 0);
  }
  static int unbox(boolean present, int value) {
    Integer box = present ? Integer.valueOf(value) : null;
    return box;
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 0; i < 10000; i++) {
      digest.add(identities(i % 256 - 128) & (i % 256 < 128 ? ~8 : -1));
      digest.add(identities(i + 1000) & 50);
      digest.add(unbox(true, i));
    }
    digest.print("boxes");
    Show.result("null", () -> unbox(false, 0));
  }
}
