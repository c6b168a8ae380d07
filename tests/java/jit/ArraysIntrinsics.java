// fill, equals, mismatch, copyOf, clone and hashCode at every length around a vector's width.
// allow-jit: deoptimized

import java.lang.reflect.Array;
import java.util.Arrays;

public class ArraysIntrinsics {
  static void all(Digest digest, int length, int at) {
    byte[] bytes = new byte[length];
    char[] chars = new char[length];
    int[] ints = new int[length];
    double[] doubles = new double[length];
    Arrays.fill(bytes, (byte) -2);
    Arrays.fill(chars, at, length, '\u20ac');
    Arrays.fill(ints, 0, at, -7);
    Arrays.fill(doubles, Double.NaN);
    byte[] otherBytes = bytes.clone();
    char[] otherChars = chars.clone();
    int[] otherInts = Arrays.copyOf(ints, length + 1);
    double[] otherDoubles = doubles.clone();
    if (at < length) {
      otherBytes[at] = 1;
      otherChars[at]++;
      otherInts[at] = Integer.MIN_VALUE;
      otherDoubles[at] = Double.longBitsToDouble(-1);
    }
    digest.add(Arrays.equals(bytes, otherBytes));
    digest.add(Arrays.mismatch(bytes, otherBytes));
    digest.add(Arrays.compareUnsigned(bytes, otherBytes));
    digest.add(Arrays.equals(chars, otherChars));
    digest.add(Arrays.mismatch(ints, otherInts));
    digest.add(Arrays.mismatch(chars, at / 2, length, otherChars, at / 2, length));
    digest.add(Arrays.equals(doubles, otherDoubles));
    digest.add(Arrays.hashCode(Arrays.copyOfRange(bytes, at, length + 3)));
    Object[] texts = Arrays.copyOf(new Object[] {"a", "b"}, length % 4, String[].class);
    digest.add(texts.getClass().getName());
    digest.add(Arrays.hashCode(Arrays.copyOf(texts, 3)));
    digest.add(Array.getLength(Array.newInstance(texts.getClass(), at)));
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int length = 0; length < 90; length++) {
      for (int at = 0; at <= length; at++) {
        all(digest, length, at);
      }
    }
    digest.print("arrays");
    Show.result("wrong element", () -> Arrays.copyOf(new Object[] {1}, 1, String[].class));
    Show.result("negative length", () -> Arrays.copyOf(new Object[1], -1));
    Show.result("start past the end", () -> Arrays.copyOfRange(new Object[1], 2, 3));
    Show.outcome("wrong filler", () -> Arrays.fill(new String[1], 1));
    System.out.println(Arrays.equals(new float[] {0f}, new float[] {-0f}));
  }
}
