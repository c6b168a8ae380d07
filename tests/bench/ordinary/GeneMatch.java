// Aligns DNA reads with a reference by Smith-Waterman. Threads take the next read from an AtomicInteger and store its
// score in a shared array.
// kind: scales

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

public class GeneMatch {
  static final int READS = 3300;
  static final int REFERENCE_LENGTH = 3000;
  static final String BASES = "ACGT";
  static final int MATCH = 2, MISMATCH = -1, GAP = -2;

  static int align(String read, String reference) {
    int[] above = new int[reference.length() + 1];
    int[] row = new int[reference.length() + 1];
    int best = 0;
    for (int i = 0; i < read.length(); i++) {
      char base = read.charAt(i);
      for (int j = 1; j <= reference.length(); j++) {
        int diagonal = above[j - 1] + (base == reference.charAt(j - 1) ? MATCH : MISMATCH);
        row[j] = Math.max(Math.max(0, diagonal), Math.max(above[j], row[j - 1]) + GAP);
        best = Math.max(best, row[j]);
      }
      int[] tmp = above;
      above = row;
      row = tmp;
    }
    return best;
  }

  static String sample(String reference, Random rnd) {
    int length = 60 + rnd.nextInt(120);
    int start = rnd.nextInt(reference.length() - length);
    char[] read = reference.substring(start, start + length).toCharArray();
    for (int errors = rnd.nextInt(20); errors > 0; errors--) {
      read[rnd.nextInt(length)] = BASES.charAt(rnd.nextInt(4));
    }
    return new String(read);
  }

  public static void main(String[] args) throws Exception {
    Random rnd = new Random(1953);
    StringBuilder sb = new StringBuilder();
    while (sb.length() < REFERENCE_LENGTH) {
      sb.append(BASES.charAt(rnd.nextInt(4)));
    }
    String reference = sb.toString();
    String[] reads = new String[READS];
    for (int i = 0; i < READS; i++) {
      reads[i] = sample(reference, rnd);
    }

    int[] scores = new int[READS];
    AtomicInteger next = new AtomicInteger();
    Runnable worker = () -> {
      int i;
      while ((i = next.getAndIncrement()) < reads.length) {
        scores[i] = align(reads[i], reference);
      }
    };
    Thread[] pool = new Thread[Runtime.getRuntime().availableProcessors()];
    for (int t = 0; t < pool.length; t++) {
      pool[t] = new Thread(worker);
      pool[t].start();
    }
    for (Thread t : pool) {
      t.join();
    }

    System.out.println("total score " + Arrays.stream(scores).sum() + ", checksum " + Arrays.hashCode(scores));
  }
}
