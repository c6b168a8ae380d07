// Concatenation through invokedynamic, with every operand type and both string encodings.
// allow-jit: deoptimized
public class StringConcatenation {
  static String mix(byte b, short s, char c, int i, long l, float f, double d, boolean z, Object o) {
    return b + "," + s + c + i + "\u0001" + l + "\u0002" + f + d + z + o;
  }
  public static void main(String[] args) {
    Object nullText = new Object() {
      @Override
      public String toString() {
        return null;
      }
    };
    System.out.println(
        mix((byte) -1, (short) -2, '\u20ac', Integer.MIN_VALUE, Long.MIN_VALUE, 1e10f, -0.0, true, null));
    System.out.println(mix((byte) 1, (short) 2, '\u00e9', 0, 0, Float.NaN, 1e-5, false, nullText));
    Digest digest = new Digest();
    String grown = "";
    for (int i = 0; i < 6000; i++) {
      digest.add("n" + i + (char) (i % 300 + 1) + (long) -i * i);
      grown = i % 50 == 0 ? "" : grown + i;
      digest.add(grown);
    }
    digest.print("hot");
  }
}
