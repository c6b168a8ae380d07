// Groups, look-around, Unicode classes, replacement, and a match that recurses until the stack overflows.
// allow-jit: deoptimized

import java.util.*;
import java.util.regex.*;

public class RegularExpressions {
  public static void main(String[] args) {
    Pattern entry = Pattern.compile("(?<user>[\\w.]+)@(?<host>\\w+(?:\\.\\w+)+)(?=\\s|$)");
    Digest digest = new Digest();
    for (int i = 0; i < 1500; i++) {
      Matcher matcher = entry.matcher("to a.b" + i + "@h" + i % 7 + ".example, c@d.example now");
      while (matcher.find()) {
        digest.add(matcher.group("user"));
        digest.add(matcher.end("host"));
      }
    }
    digest.print("addresses");
    System.out.println("2024-02-29".replaceAll("(\\d+)-(\\d+)-(\\d+)", "$3.$2.$1")
        + Arrays.toString("a, b;;c,,".split("[,;]\\s*")) + "abab".matches("(ab)\\1")
        + "\u00c9t\u00e9".matches("(?iu)\u00e9\\p{L}+"));
    System.out.println(
        Pattern.compile("(?<!\\d)\\d{2}+").matcher("1 22 333").replaceAll(match -> "<" + match.group() + ">"));
    Show.result("syntax", () -> Pattern.compile("(a"));
    Show.result("too deep", () -> "ab".repeat(500000).matches("(a|b)*"));
  }
}
