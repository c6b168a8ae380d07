// Three clerks look up postage in one cache under a ReentrantReadWriteLock. A miss works out the price and stores it,
// and the oldest entry goes when the cache is full.
// kind: shares

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;

public class PostageCache {
  private static final int CLERKS = 3;
  private static final int PARCELS_PER_CLERK = 23_000_000;
  private static final int CAPACITY = 4096;

  static final class Cache<K, V> {
    private final Map<K, V> entries = new LinkedHashMap<>();
    private final ReadWriteLock lock = new ReentrantReadWriteLock();
    private final Function<K, V> loader;

    Cache(Function<K, V> loader) {
      this.loader = loader;
    }

    V get(K key) {
      lock.readLock().lock();
      try {
        V value = entries.get(key);
        if (value != null) {
          return value;
        }
      } finally {
        lock.readLock().unlock();
      }

      lock.writeLock().lock();
      try {
        V value = entries.computeIfAbsent(key, loader);
        if (entries.size() > CAPACITY) {
          entries.remove(entries.keySet().iterator().next());
        }
        return value;
      } finally {
        lock.writeLock().unlock();
      }
    }
  }

  private static int price(int postcode) {
    int cents = 350;
    for (int rest = postcode; rest > 0; rest /= 10) {
      cents += 15 * (rest % 10);
    }
    return cents;
  }

  private static long serve(Cache<Integer, Integer> cache, Random random) {
    long takings = 0;
    for (int i = 0; i < PARCELS_PER_CLERK; i++) {
      boolean local = random.nextInt(100) < 97;
      takings += cache.get(10_000 + random.nextInt(local ? 1000 : 90_000));
    }
    return takings;
  }

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Cache<Integer, Integer> cache = new Cache<>(PostageCache::price);
    List<Callable<Long>> clerks = new ArrayList<>();
    for (int c = 0; c < CLERKS; c++) {
      Random random = new Random(100 + c);
      clerks.add(() -> serve(cache, random));
    }

    ExecutorService executor = Executors.newFixedThreadPool(CLERKS);
    List<Long> takings = new ArrayList<>();
    try {
      for (Future<Long> result : executor.invokeAll(clerks)) {
        takings.add(result.get());
      }
    } finally {
      executor.shutdown();
    }
    System.out.println("takings " + takings);
  }
}
