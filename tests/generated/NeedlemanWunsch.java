// Aligns two sequences from end to end, and traces the alignment back through the table of scores.
// map: NeedlemanWunsch.align

import java.util.Arrays;
import java.util.Random;

public class NeedlemanWunsch {
  static final int MATCH = 2;
  static final int MISMATCH = -1;
  static final int GAP = -2;

  /** Returns the length of the alignment, which is written backwards. */
  static int align(char[] a, char[] b, int[][] score, char[] alignedA, char[] alignedB) {
    for (int i = 0; i <= a.length; i++) {
      score[i][0] = i * GAP;
    }
    for (int j = 0; j <= b.length; j++) {
      score[0][j] = j * GAP;
    }
    for (int i = 1; i <= a.length; i++) {
      for (int j = 1; j <= b.length; j++) {
        int diagonal = score[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? MATCH : MISMATCH);
        score[i][j] = Math.max(diagonal, Math.max(score[i - 1][j], score[i][j - 1]) + GAP);
      }
    }
    int length = 0;
    int i = a.length;
    int j = b.length;
    while (i > 0 || j > 0) {
      if (i > 0 && score[i][j] == score[i - 1][j] + GAP) {
        alignedA[length] = a[--i];
        alignedB[length] = '-';
      } else if (j > 0 && score[i][j] == score[i][j - 1] + GAP) {
        alignedA[length] = '-';
        alignedB[length] = b[--j];
      } else {
        alignedA[length] = a[--i];
        alignedB[length] = b[--j];
      }
      length++;
    }
    return length;
  }

  static char[] randomDna(Random random, int length) {
    char[] bases = new char[length];
    for (int i = 0; i < length; i++) {
      bases[i] = "ACGT".charAt(random.nextInt(4));
    }
    return bases;
  }

  public static void main(String[] args) {
    Random random = new Random(13);
    for (int n : new int[] {96, 71}) {
      char[] a = randomDna(random, n);
      char[] b = randomDna(random, n + 9);
      char[] alignedA = new char[a.length + b.length];
      char[] alignedB = new char[a.length + b.length];
      int length = align(a, b, new int[a.length + 1][b.length + 1], alignedA, alignedB);
      System.out.println(length + " " + Arrays.hashCode(alignedA) + " " + Arrays.hashCode(alignedB));
    }
  }
}
