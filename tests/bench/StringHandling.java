// Builds, splits, searches, concatenates and counts strings.
// group: objects

import java.util.*;

public class StringHandling {
  static final String[] WORDS = {"ferry", "Harbour", "tide", "cargo", "Anchor", "deck", "passenger", "rope"};
  static long iterate(int lines) {
    Map<String, Integer> counts = new HashMap<>();
    long total = 0;
    for (int i = 0; i < lines; i++) {
      StringBuilder builder = new StringBuilder();
      for (int k = 0; k < 6; k++) {
        builder.append(WORDS[(i * k + i / 8) % WORDS.length]).append(i % (k + 20)).append(' ');
      }
      String line = builder.toString().trim();
      for (String word : line.split(" ")) {
        counts.merge(word.toLowerCase(Locale.ROOT), 1, Integer::sum);
      }
      String label = "line " + i + ": " + line.substring(3, 15).replace('r', 'R');
      total += line.indexOf("cargo") + label.hashCode() + label.compareTo(line);
      for (int k = 0; k < label.length(); k++) {
        if (Character.isDigit(label.charAt(k))) {
          total++;
        }
      }
    }
    return total + counts.hashCode();
  }
  public static void main(String[] args) {
    Harness.run(args, 30000, StringHandling::iterate);
  }
}
