// Java masks a shift count to 5 or 6 bits. In LLVM a count that is too large gives poison.
public class ShiftCountsAreMasked {
  static long ints(int a, int count) {
    return (a << count) * 31L + (a >> count) * 17L + (a >>> count) + (a << count | a >>> -count);
  }
  static long longs(long a, int count) {
    return (a << count) * 31 + (a >> count) * 17 + (a >>> count) + (a << count | a >>> -count);
  }
  static long constants(int a, long b) {
    return (a << 32) + (a >> 33) + (a >>> -1) + (b << 64) + (b >> 65) + (b >>> -1) + (a << b);
  }
  static int narrow(byte a, short b, char c, int count) {
    a >>>= count;
    b >>>= count;
    c <<= count;
    return a + b + c;
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (long value : Edges.LONGS) {
      for (int count = -70; count <= 130; count++) {
        digest.add(ints((int) value, count));
        digest.add(longs(value, count));
        digest.add(constants(count, value));
        digest.add(narrow((byte) value, (short) value, (char) value, count));
      }
      digest.print("value " + value);
    }
  }
}
