// Numbers and text in and out of strings, in several locales and character sets.
// allow-jit: deoptimized
// stress-every: 1000

import java.nio.charset.Charset;
import java.text.*;
import java.util.*;

public class FormattingAndParsing {
  public static void main(String[] args) throws Throwable {
    System.out.printf("%5d|%-8s|%08.3f|%e|%x|%,d|%b|%c|%a|%+.0f%n", 42, "left", Math.PI, 1e-300, -1L, 1234567890, null,
        0x20ac, 0.1, 2.5);
    System.out.println(String.format(Locale.GERMANY, "%,.2f", 1234567.891) + " "
        + NumberFormat.getCurrencyInstance(Locale.US).format(-5.5) + " "
        + new DecimalFormat("#,##0.0#%").parse("1,234.5%"));
    System.out.println(MessageFormat.format("{0} has {1,choice,0#none|1#one|1<{1} files}", "disk", 3));
    Random random = new Random(3);
    Digest digest = new Digest();
    for (int i = 0; i < 1500; i++) {
      double value = Double.longBitsToDouble(random.nextLong());
      String text = Double.toString(value);
      digest.add(text);
      digest.add(Double.parseDouble(text));
      digest.add(Long.toString(random.nextLong(), 2 + i % 35));
    }
    digest.print("round trips");
    String text = "Stra\u00dfe \u0130 \u65e5\u672c \ud83d\ude00";
    System.out.println(text.toUpperCase(Locale.ROOT) + " " + text.toLowerCase(Locale.forLanguageTag("tr")) + " "
        + Normalizer.normalize(text, Normalizer.Form.NFD).length() + " " + Character.getName(0x1f600));
    for (String name : List.of("UTF-8", "UTF-16", "ISO-8859-1", "windows-1252", "Shift_JIS")) {
      System.out.println(name + " " + HexFormat.of().formatHex(text.getBytes(Charset.forName(name))));
    }
    System.out.println(
        Base64.getEncoder().encodeToString(text.getBytes("UTF-8")) + " " + UUID.nameUUIDFromBytes(new byte[3]));
  }
}
