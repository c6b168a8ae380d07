// String operations on Latin-1 and UTF-16 contents, mixed, with the interesting character at every position.
// allow-jit: deoptimized
// stress-every: 1000

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

public class StringIntrinsics {
  static final String[] MARKS = {"b", "\u00e9", "\u0161", "\u6100", "\ud83d\ude00", "\0"};
  static void all(Digest digest, String a, String b, String mark) {
    digest.add(a.equals(b));
    digest.add(a.compareTo(b));
    digest.add(b.compareTo(a));
    digest.add(a.hashCode());
    digest.add(a.startsWith(b));
    digest.add(a.equalsIgnoreCase(b));
    digest.add(a.indexOf(mark));
    digest.add(a.indexOf(mark.codePointAt(0), -1));
    digest.add(a.indexOf("a" + mark, 3));
    digest.add(a.indexOf("", 99));
    digest.add(a.lastIndexOf(mark));
    digest.add(a.indexOf(0x161));
    digest.add(a.indexOf('a', 17));
    digest.add(a.indexOf(-23));
    digest.add(new String(a.toCharArray()).equals(a));
    digest.add(a.substring(a.length() / 2).equals(b.substring(b.length() / 2)));
    digest.add(a.charAt(a.length() - 1));
    digest.add(Arrays.hashCode(a.getBytes(StandardCharsets.ISO_8859_1)));
    digest.add(new String(a.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).equals(a));
    digest.add(new StringBuilder(b).append(a.length()).append(a).reverse().toString());
  }
  static char at(String text, int index) {
    return text.charAt(index);
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int kind = 0; kind < MARKS.length; kind++) {
      for (int length = 0; length < 36; length++) {
        for (int at = 0; at <= length; at++) {
          String prefix = "a".repeat(at);
          String suffix = "a".repeat(length - at);
          all(digest, prefix + MARKS[kind] + suffix,
              prefix + MARKS[(kind + length) % MARKS.length] + suffix.substring(suffix.length() / 9), MARKS[kind]);
          digest.add(at(MARKS[kind], 0));
        }
      }
      digest.print("mark " + kind);
    }
    for (String text : new String[] {"ab", "\u0161b", null}) {
      Show.result("past the end", () -> at(text, 2));
      Show.result("negative", () -> at(text, -1));
    }
    System.out.println("\u0161".equals("a\u0001") + " "
        + "ab".equals(null));
  }
}
