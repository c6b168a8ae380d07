// Picks log lines apart with a regular expression and parses their numbers.
// group: objects

import java.util.regex.*;

public class LogParsing {
  static final Pattern LINE =
      Pattern.compile("(\\d+):(\\d+) \\[(INFO|WARN|ERROR)\\] (\\w+(?:/\\w+)*) took ([\\d.]+) ms");
  static final String[] LINES = new String[500];
  static {
    for (int i = 0; i < LINES.length; i++) {
      LINES[i] = i % 24 + ":" + i % 60
          + (i % 5 == 0        ? " [WARN]"
                  : i % 7 == 0 ? " [DEBUG]"
                               : " [INFO]")
          + " api/v2/item" + i + " took " + i * 0.25 + " ms";
    }
  }
  static long iterate(int lines) {
    long total = 0;
    for (int i = 0; i < lines; i++) {
      Matcher matcher = LINE.matcher(LINES[i % LINES.length]);
      if (matcher.find()) {
        total += Integer.parseInt(matcher.group(2)) + matcher.group(4).length()
            + (long) Double.parseDouble(matcher.group(5));
      }
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 50000, LogParsing::iterate);
  }
}
