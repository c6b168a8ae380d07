// Counts the occurrences of a pattern in a text by the method of Knuth, Morris and Pratt.
// map: Kmp.countMatches

import java.util.Random;

public class Kmp {
  static int countMatches(byte[] pattern, byte[] text) {
    int[] border = new int[pattern.length];
    for (int i = 1, length = 0; i < pattern.length; i++) {
      while (length > 0 && pattern[i] != pattern[length]) {
        length = border[length - 1];
      }
      if (pattern[i] == pattern[length]) {
        length++;
      }
      border[i] = length;
    }
    int count = 0;
    int matched = 0;
    for (byte letter : text) {
      while (matched > 0 && letter != pattern[matched]) {
        matched = border[matched - 1];
      }
      if (letter == pattern[matched]) {
        matched++;
      }
      if (matched == pattern.length) {
        count++;
        matched = border[matched - 1];
      }
    }
    return count;
  }

  static byte[] randomDna(Random random, int length) {
    byte[] bases = new byte[length];
    for (int i = 0; i < length; i++) {
      bases[i] = (byte) "ACGT".charAt(random.nextInt(4));
    }
    return bases;
  }

  public static void main(String[] args) {
    Random random = new Random(15);
    for (int length : new int[] {3, 5}) {
      System.out.println(countMatches(randomDna(random, length), randomDna(random, 1700 * length)));
    }
  }
}
