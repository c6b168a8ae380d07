// A path never taken is taken, two inlined calls deep, with every kind of value live in locals and on operand stacks.
// expect-jit: deoptimized
public class DeoptimizationKeepsLiveValues {
  record Built(long wide, double real, Object reference, int rare) {}
  static int rarely(int i) {
    if (i >= 20000) {
      System.gc();
      return -i;
    }
    return 1;
  }
  static double middle(float single, long wide, int[] array, int i) {
    return single * (wide + (array[0] + (double) rarely(i))) + array[0];
  }
  static void live(Digest digest, int i) {
    byte small = (byte) -i;
    short medium = (short) (i * -7);
    char letter = (char) -i;
    boolean flag = i % 2 == 0;
    long wide = i * -0x100000001L;
    long constant = 0x7EDCBA9876543210L;
    int negative = -5;
    float single = i / 3f;
    float payload = Float.intBitsToFloat(0x7fc01234);
    double zero = -0.0;
    double real = Math.sqrt(i);
    int[] array = {i};
    int[] alias = array;
    Object nothing = null;
    String literal = "literal";
    Class<?> type = Built.class;
    Built built = new Built(wide + 1, real * middle(single, wide, array, i), array, rarely(i + 1));
    digest.add(small);
    digest.add(medium);
    digest.add(letter);
    digest.add(flag);
    digest.add(wide);
    digest.add(constant);
    digest.add(negative);
    digest.add(single);
    digest.add(Float.floatToRawIntBits(payload));
    digest.add(zero);
    digest.add(real);
    digest.add(alias == built.reference());
    digest.add(nothing == null);
    digest.add(literal);
    digest.add(type == built.getClass());
    digest.add(built.wide());
    digest.add(built.real());
    digest.add(built.rare());
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 0; i < 10000; i++) {
      live(digest, i);
    }
    digest.print("warm");
    live(digest, 20000);
    digest.print("rare");
    for (int i = 0; i < 10000; i++) {
      live(digest, i);
    }
    live(digest, 19999);
    digest.print("again");
  }
}
