// Four threads count hits on the pages of a site, all in one ConcurrentHashMap.
// kind: shares

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;

public class PageHits {
  static final int THREADS = 4;
  static final int PAGES = 2000;
  static final int HITS_PER_THREAD = 18_000_000;

  public static void main(String[] args) throws InterruptedException {
    List<String> pages = new ArrayList<>();
    for (int i = 0; i < PAGES; i++) {
      pages.add("/articles/" + i);
    }

    Map<String, Integer> hits = new ConcurrentHashMap<>();
    List<Thread> threads = new ArrayList<>();
    for (int t = 0; t < THREADS; t++) {
      Random random = new Random(t);
      threads.add(new Thread(() -> {
        for (int i = 0; i < HITS_PER_THREAD; i++) {
          int page = Math.min(random.nextInt(PAGES), random.nextInt(PAGES));
          hits.merge(pages.get(page), 1, Integer::sum);
        }
      }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }

    System.out.println(hits.size() + " pages, and " + hits.get(pages.get(0)) + " hits on the first");
    System.out.println("checksum " + hits.hashCode());
  }
}
