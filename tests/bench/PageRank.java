// Power iteration over a sparse graph in compressed rows.
// group: numeric
public class PageRank {
  static final int PAGES = 20_000;
  static final int[] STARTS = new int[PAGES + 1];
  static final int[] SOURCES = new int[PAGES * 12];
  static final int[] DEGREES = new int[PAGES];
  static {
    java.util.Random random = new java.util.Random(5);
    for (int page = 0; page < PAGES; page++) {
      STARTS[page + 1] = STARTS[page] + random.nextInt(13);
      for (int link = STARTS[page]; link < STARTS[page + 1]; link++) {
        SOURCES[link] = random.nextInt(PAGES);
        DEGREES[SOURCES[link]]++;
      }
    }
  }
  static void spread(float[] ranks, float[] shares) {
    for (int page = 0; page < PAGES; page++) {
      shares[page] = 0.85f * ranks[page] / Math.max(1, DEGREES[page]);
    }
    for (int page = 0; page < PAGES; page++) {
      float rank = 0.15f;
      for (int link = STARTS[page]; link < STARTS[page + 1]; link++) {
        rank += shares[SOURCES[link]];
      }
      ranks[page] = rank;
    }
  }
  static long iterate(int steps) {
    float[] ranks = new float[PAGES];
    float[] shares = new float[PAGES];
    for (int step = 0; step < steps; step++) {
      spread(ranks, shares);
    }
    return java.util.Arrays.hashCode(ranks);
  }
  public static void main(String[] args) {
    Harness.run(args, 80, PageRank::iterate);
  }
}
