// Float to integer saturates and maps NaN to zero; integer to float rounds once; narrowing keeps the low bits.
public class ConversionsSaturate {
  static void fromDouble(Digest digest, double d) {
    float f = (float) d;
    digest.add((int) d);
    digest.add((long) d);
    digest.add(f);
    digest.add((int) f);
    digest.add((long) f);
    digest.add((byte) d);
    digest.add((char) f);
    digest.add((short) d);
  }
  static void fromLong(Digest digest, long l) {
    int i = (int) l;
    digest.add(i);
    digest.add((float) l);
    digest.add((double) l);
    digest.add((float) i);
    digest.add((double) i);
    digest.add((byte) i);
    digest.add((char) i);
    digest.add((short) i);
    digest.add((int) (float) i);
    digest.add((long) (double) l);
  }
  static int toInt(double d) {
    return (int) d;
  }
  static long toLong(float f) {
    return (long) f;
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int round = 0; round < 200; round++) {
      for (double d : Edges.DOUBLES) {
        fromDouble(digest, d);
      }
    }
    digest.print("from double");
    for (int round = 0; round < 200; round++) {
      for (long l : Edges.LONGS) {
        fromLong(digest, l);
      }
    }
    digest.print("from long");
    for (double d : Edges.DOUBLES) {
      System.out.println(toInt(d) + " " + toLong((float) d));
    }
  }
}
