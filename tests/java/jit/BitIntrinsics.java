// Counting, reversing and rotating bits, and unsigned arithmetic. Zero is the input that machine instructions
// mishandle.
public class BitIntrinsics {
  static void all(Digest digest, long l, int distance) {
    int i = (int) l;
    digest.add(Integer.numberOfLeadingZeros(i));
    digest.add(Integer.numberOfTrailingZeros(i));
    digest.add(Integer.bitCount(i));
    digest.add(Integer.reverse(i));
    digest.add(Integer.reverseBytes(i));
    digest.add(Integer.rotateLeft(i, distance));
    digest.add(Integer.highestOneBit(i));
    digest.add(Long.numberOfLeadingZeros(l));
    digest.add(Long.numberOfTrailingZeros(l));
    digest.add(Long.bitCount(l));
    digest.add(Long.reverse(l));
    digest.add(Long.reverseBytes(l));
    digest.add(Long.rotateRight(l, distance));
    digest.add(Long.signum(l));
    digest.add(Short.reverseBytes((short) i));
    digest.add(Character.reverseBytes((char) i));
    digest.add(Integer.compareUnsigned(i, distance));
    digest.add(Integer.divideUnsigned(i, distance | 1));
    digest.add(Long.remainderUnsigned(l, distance | 1));
    digest.add(Double.longBitsToDouble(l));
    digest.add(Float.floatToIntBits(Float.intBitsToFloat(i)));
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (long value : Edges.LONGS) {
      for (int distance = -100; distance < 100; distance++) {
        all(digest, value, distance);
      }
      digest.print("value " + value);
    }
  }
}
