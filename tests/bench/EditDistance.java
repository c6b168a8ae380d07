// Dynamic programming over a full table, as sequence alignment does it.
// group: numeric

import java.util.Random;

public class EditDistance {
  static int distance(char[] a, char[] b) {
    int[][] table = new int[a.length + 1][b.length + 1];
    for (int i = 0; i <= a.length; i++) {
      table[i][0] = i;
    }
    for (int j = 0; j <= b.length; j++) {
      table[0][j] = j;
    }
    for (int i = 1; i <= a.length; i++) {
      for (int j = 1; j <= b.length; j++) {
        int cost = a[i - 1] == b[j - 1] ? 0 : 1;
        table[i][j] = Math.min(Math.min(table[i - 1][j], table[i][j - 1]) + 1, table[i - 1][j - 1] + cost);
      }
    }
    return table[a.length][b.length];
  }
  static char[] strand(Random random) {
    char[] bases = new char[300];
    for (int i = 0; i < bases.length; i++) {
      bases[i] = "ACGT".charAt(random.nextInt(4));
    }
    return bases;
  }
  static long iterate(int pairs) {
    Random random = new Random(3);
    long total = 0;
    for (int i = 0; i < pairs; i++) {
      total += distance(strand(random), strand(random));
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 80, EditDistance::iterate);
  }
}
