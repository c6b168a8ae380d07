// Finds the nearest word of a dictionary for each misspelt one. A parallel stream collects them into a map.
// kind: scales

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

public class Spelling {
  static final int DICTIONARY_WORDS = 850;
  static final int TYPED_WORDS = 30_000;

  static char randomLetter(Random random) {
    return (char) ('a' + random.nextInt(26));
  }

  static String randomWord(Random random) {
    StringBuilder word = new StringBuilder();
    for (int left = 5 + random.nextInt(6); left > 0; left--) {
      word.append(randomLetter(random));
    }
    return word.toString();
  }

  static String misspell(String word, Random random) {
    StringBuilder typed = new StringBuilder(word);
    typed.setCharAt(random.nextInt(typed.length()), randomLetter(random));
    typed.insert(random.nextInt(typed.length()), randomLetter(random));
    return typed.toString();
  }

  static int editDistance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }

  static String correct(String typed, List<String> dictionary) {
    String best = typed;
    int bestDistance = Integer.MAX_VALUE;
    for (String word : dictionary) {
      int distance = editDistance(typed, word);
      if (distance < bestDistance) {
        best = word;
        bestDistance = distance;
      }
    }
    return best;
  }

  public static void main(String[] args) {
    Random random = new Random(7);
    List<String> dictionary = Stream.generate(() -> randomWord(random)).limit(DICTIONARY_WORDS).toList();
    List<String> typed = new ArrayList<>();
    for (int i = 0; i < TYPED_WORDS; i++) {
      typed.add(misspell(dictionary.get(random.nextInt(dictionary.size())), random));
    }

    Map<String, List<String>> misspellings =
        typed.parallelStream().collect(Collectors.groupingBy(word -> correct(word, dictionary)));

    Comparator<String> byCount = Comparator.comparing(word -> misspellings.get(word).size());
    String worst = misspellings.keySet().stream().sorted().max(byCount).orElseThrow();
    System.out.println(worst + " was misspelt " + misspellings.get(worst).size() + " times");
    System.out.println("checksum " + misspellings.hashCode());
  }
}
