// Scores the best local alignment of a query with each of many reads, after Smith and Waterman.
// map: ManyAlignments.scoreAll

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class ManyAlignments {
  static final int MATCH = 3;
  static final int MISMATCH = -2;
  static final int GAP = 2;

  static int score(byte[] query, byte[] read) {
    int[] row = new int[query.length + 1];
    int best = 0;
    for (byte base : read) {
      int diagonal = 0;
      int left = 0;
      for (int j = 1; j <= query.length; j++) {
        int up = row[j];
        int cell = diagonal + (base == query[j - 1] ? MATCH : MISMATCH);
        cell = Math.max(Math.max(cell, 0), Math.max(up, left) - GAP);
        best = Math.max(best, cell);
        row[j] = cell;
        diagonal = up;
        left = cell;
      }
    }
    return best;
  }

  static void scoreAll(byte[] query, byte[][] reads, int[] scores) {
    for (int i = 0; i < reads.length; i++) {
      scores[i] = score(query, reads[i]);
    }
  }

  static byte[] randomDna(Random random, int length) {
    byte[] bases = new byte[length];
    for (int i = 0; i < length; i++) {
      bases[i] = (byte) "ACGT".charAt(random.nextInt(4));
    }
    return bases;
  }

  public static void main(String[] args) {
    Random random = new Random(32);
    boolean large = List.of(args).contains("large");
    int[] sizes = {24, 13};
    for (int round = 0; round < (large ? 12 : sizes.length); round++) {
      int count = large ? 256 : sizes[round];
      int length = large ? 64 : 16 + count / 2;
      byte[][] reads = new byte[count][];
      for (int i = 0; i < count; i++) {
        reads[i] = randomDna(random, length - 4 + random.nextInt(9));
      }
      int[] scores = new int[count];
      scoreAll(randomDna(random, length), reads, scores);
      System.out.println(Arrays.hashCode(scores));
    }
  }
}
