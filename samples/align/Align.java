// Smith-Waterman local alignment of proteins, with affine gaps and BLOSUM62.
//
// Every protein is scored against every other, and each is reported with its best match. Nearly all of the time goes
// to align(), which takes only arrays and numbers and has no side effects.

import java.io.IOException;
import java.util.List;

public class Align {
  // A gap of k residues costs GAP_OPEN + (k - 1) * GAP_EXTEND.
  static final int GAP_OPEN = 11;
  static final int GAP_EXTEND = 1;

  /**
   * Returns the score of the best local alignment of a and b, or 0 if none is positive. A pair of residues scores
   * matrix[a[i]][b[j]], and a gap of k residues costs open + (k - 1) * extend.
   */
  static int align(byte[] a, byte[] b, int[][] matrix, int open, int extend) {
    // Gotoh's recurrences, one row at a time. Scores below zero never matter, so every border can start at zero.
    int[] ending = new int[b.length]; // The best alignment that ends at this column of the row above.
    int[] endingInVerticalGap = new int[b.length];
    int best = 0;
    for (int i = 0; i < a.length; i++) {
      int[] pairScores = matrix[a[i]];
      int diagonal = 0;
      int left = 0;
      int horizontalGap = 0;
      for (int j = 0; j < b.length; j++) {
        int above = ending[j];
        int verticalGap = Math.max(above - open, endingInVerticalGap[j] - extend);
        horizontalGap = Math.max(left - open, horizontalGap - extend);
        int score = Math.max(Math.max(diagonal + pairScores[b[j]], 0), Math.max(verticalGap, horizontalGap));
        ending[j] = score;
        endingInVerticalGap[j] = verticalGap;
        diagonal = above;
        left = score;
        best = Math.max(best, score);
      }
    }
    return best;
  }

  private static void printBestMatches(List<Protein> proteins) {
    int count = proteins.size();
    int[] bestScore = new int[count];
    Protein[] bestMatch = new Protein[count];
    long cells = 0;
    for (int i = 0; i < count; i++) {
      for (int j = i + 1; j < count; j++) {
        Protein first = proteins.get(i);
        Protein second = proteins.get(j);
        int score = align(first.residues(), second.residues(), Blosum62.MATRIX, GAP_OPEN, GAP_EXTEND);
        cells += (long) first.residues().length * second.residues().length;
        if (bestMatch[i] == null || score > bestScore[i]) {
          bestScore[i] = score;
          bestMatch[i] = second;
        }
        if (bestMatch[j] == null || score > bestScore[j]) {
          bestScore[j] = score;
          bestMatch[j] = first;
        }
      }
    }
    int width = proteins.stream().mapToInt(protein -> protein.name().length()).max().orElse(0);
    String name = "%-" + Math.max(width, "best match".length()) + "s";
    String row = name + "  %6s  " + name + "  %6s%n";
    System.out.printf(row, "protein", "length", "best match", "score");
    for (int i = 0; i < count; i++) {
      Protein protein = proteins.get(i);
      System.out.printf(row, protein.name(), protein.residues().length, bestMatch[i].name(), bestScore[i]);
    }
    System.out.printf("%s proteins, %s cells%n", count, cells);
  }

  static void fail(int exitCode, String message) {
    System.err.println(message);
    System.exit(exitCode);
  }

  public static void main(String[] args) {
    if (args.length > 1 || args.length == 1 && args[0].startsWith("-")) {
      fail(2, "usage: Align [PROTEINS.fasta]");
    }
    try {
      List<Protein> proteins = args.length == 0 ? SyntheticProteins.families(12, 4, 400) : Fasta.read(args[0]);
      if (proteins.size() < 2) {
        fail(1, args[0] + ": an alignment needs two proteins, but the file has " + proteins.size());
      }
      printBestMatches(proteins);
    } catch (IOException e) {
      fail(1, e.getMessage());
    }
  }
}
