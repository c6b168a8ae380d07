// PageRank by power iteration over a sparse matrix in compressed rows. A pool gets one task for each range of pages.
// kind: scales

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class LinkRank {
  static final int PAGES = 60_000;
  static final int MOST_LINKS = 100;
  static final int ITERATIONS = 560;
  static final double DAMPING = 0.85;

  private final int[] rowStart = new int[PAGES + 1];
  private final int[] sources;
  private final double[] weights;

  LinkRank(Random random) {
    for (int page = 0; page < PAGES; page++) {
      rowStart[page + 1] = rowStart[page] + 1 + random.nextInt(MOST_LINKS);
    }
    sources = new int[rowStart[PAGES]];
    int[] outDegree = new int[PAGES];
    for (int link = 0; link < sources.length; link++) {
      sources[link] = random.nextInt(PAGES);
      outDegree[sources[link]]++;
    }
    weights = new double[sources.length];
    for (int link = 0; link < sources.length; link++) {
      weights[link] = 1.0 / outDegree[sources[link]];
    }
  }

  void update(double[] rank, double[] next, int firstPage, int endPage) {
    for (int page = firstPage; page < endPage; page++) {
      double sum = 0;
      for (int link = rowStart[page]; link < rowStart[page + 1]; link++) {
        sum += weights[link] * rank[sources[link]];
      }
      next[page] = (1 - DAMPING) / PAGES + DAMPING * sum;
    }
  }

  void iterate(ExecutorService pool, int parts, double[] rank, double[] next)
      throws InterruptedException, ExecutionException {
    List<Callable<Object>> tasks = new ArrayList<>();
    for (int part = 0; part < parts; part++) {
      int firstPage = PAGES * part / parts;
      int endPage = PAGES * (part + 1) / parts;
      tasks.add(Executors.callable(() -> update(rank, next, firstPage, endPage)));
    }
    for (Future<Object> future : pool.invokeAll(tasks)) {
      future.get();
    }
  }

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    LinkRank graph = new LinkRank(new Random(2));
    double[] rank = new double[PAGES];
    double[] next = new double[PAGES];
    Arrays.fill(rank, 1.0 / PAGES);

    int threads = Runtime.getRuntime().availableProcessors();
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      graph.iterate(pool, threads, rank, next);
      double[] old = rank;
      rank = next;
      next = old;
    }
    pool.shutdown();

    int best = 0;
    for (int page = 1; page < PAGES; page++) {
      if (rank[page] > rank[best]) {
        best = page;
      }
    }
    System.out.println("page " + best + " has rank " + rank[best]);
  }
}
