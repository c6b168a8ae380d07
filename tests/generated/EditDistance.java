// Counts the fewest insertions, deletions and replacements that turn one string into another.
// map: EditDistance.distance

import java.util.Random;

public class EditDistance {
  static int distance(String a, String b) {
    int[] previous = new int[b.length() + 1];
    int[] current = new int[b.length() + 1];
    for (int j = 0; j <= b.length(); j++) {
      previous[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      current[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        current[j] = Math.min(replace, Math.min(previous[j], current[j - 1]) + 1);
      }
      int[] swap = previous;
      previous = current;
      current = swap;
    }
    return previous[b.length()];
  }

  static String randomText(Random random, int length) {
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      text.append((char) ('a' + random.nextInt(6)));
    }
    return text.toString();
  }

  public static void main(String[] args) {
    Random random = new Random(26);
    for (int length : new int[] {100, 67, 83}) {
      System.out.println(distance(randomText(random, length), randomText(random, length + random.nextInt(30) + 8)));
    }
  }
}
