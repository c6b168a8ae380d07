// Comparing, searching and encoding text of both widths, with the deciding char at every position of a vector.
// stress-every: 20000

import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;

public class TextIntrinsics {
  static final char[] ODD = {'b', '\u007f', '\u0080', '\u00ff', '\u0100', '\u6100', '\u8061', '\uffff'};

  static String text(Random random, int length) {
    char[] chars = new char[length];
    Arrays.fill(chars, 'a');
    for (int odd = random.nextInt(3); odd > 0 && length > 0; odd--) {
      chars[random.nextInt(length)] = ODD[random.nextInt(ODD.length)];
    }
    return new String(chars);
  }
  static void examine(Digest digest, String left, String right, String part, int start) {
    digest.add(left.compareTo(right));
    digest.add(left.indexOf(part, start) + 100 * left.indexOf(ODD[start & 7], start));
    digest.add(left.substring(left.length() / 3));
    byte[] encoded = left.getBytes(StandardCharsets.UTF_8);
    digest.add(new String(encoded, StandardCharsets.UTF_8).equals(left));
    digest.add(Arrays.hashCode(left.getBytes(StandardCharsets.ISO_8859_1)));
    digest.add(StandardCharsets.UTF_8.encode(CharBuffer.wrap(left.toCharArray())).hashCode());
    digest.add(StandardCharsets.ISO_8859_1.encode(CharBuffer.wrap(left.toCharArray())).hashCode());
    digest.add(Arrays.mismatch(encoded, right.getBytes(StandardCharsets.UTF_8)));
    digest.add(Arrays.compare(left.toCharArray(), right.toCharArray()));
  }
  public static void main(String[] args) {
    Random random = new Random(3);
    Digest digest = new Digest();
    for (int i = 1; i <= 4000; i++) {
      int length = random.nextInt(i % 500 == 0 ? 20_000 : 50);
      examine(digest, text(random, length), text(random, length + i % 2), text(random, i % 4), random.nextInt(24) - 2);
      if (i % 1000 == 0) {
        digest.print("round " + i);
      }
    }
    double[] zeroes = new double[40];
    double[] others = zeroes.clone();
    zeroes[9] = Double.NaN;
    others[9] = Double.longBitsToDouble(-1);
    others[33] = -0.0;
    for (int i = 0; i < 4000; i++) {
      digest.add(Arrays.mismatch(zeroes, i % 40, 40, others, i % 40, 40));
    }
    digest.print("doubles");
  }
}
