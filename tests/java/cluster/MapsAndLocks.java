// The collections, atomics and locks of java.util.concurrent, with every node writing at once.

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import support.Nodes;

public class MapsAndLocks {
  static final int THREADS = 4;
  static final int STEPS = 30;

  static final class Pair {
    int left;
    int right;
    void raise() {
      left++;
      Thread.yield();
      right++;
    }
  }

  static void collections() throws InterruptedException {
    Map<Integer, Integer> counts = new ConcurrentHashMap<>(2);
    Set<Integer> ordered = new ConcurrentSkipListSet<>();
    Queue<Integer> queue = new ConcurrentLinkedQueue<>();
    LongAdder adder = new LongAdder();
    AtomicLong atomic = new AtomicLong();
    Nodes.each(THREADS, own -> {
      for (int i = 0; i < STEPS; i++) {
        counts.merge((i + 5 * own) % STEPS * 1000, own + 1, Integer::sum);
        ordered.add(i * THREADS + own);
        queue.add(i);
        adder.add(queue.remove());
        atomic.updateAndGet(value -> value + 3);
      }
    });
    System.out.println(List.of(counts.size(), new HashSet<>(counts.values()), adder.sum(), atomic.get()));
    System.out.println(List.of(ordered.size(), List.copyOf(ordered).hashCode(), queue.size()));
  }

  static void excludes(String name, Lock writing, Lock reading) throws InterruptedException {
    Pair pair = new Pair();
    AtomicBoolean sawHalf = new AtomicBoolean();
    Nodes.each(THREADS, own -> {
      for (int i = 0; i < STEPS; i++) {
        Lock lock = i % 2 == 0 ? writing : reading;
        lock.lock();
        if (i % 2 == 0) {
          pair.raise();
        } else if (pair.left != pair.right) {
          sawHalf.set(true);
        }
        lock.unlock();
      }
    });
    Nodes.verdict("two threads inside a ".concat(name), sawHalf.get() || pair.right != THREADS * STEPS / 2);
  }

  static void conditions() throws InterruptedException {
    BlockingQueue<Integer> narrow = new ArrayBlockingQueue<>(2);
    AtomicInteger total = new AtomicInteger();
    Nodes.each(THREADS, own -> {
      for (int i = 0; i < STEPS; i++) {
        if (own < THREADS / 2) {
          narrow.put(i);
        } else {
          total.addAndGet(narrow.take());
        }
      }
    });
    System.out.println(total);
  }

  public static void main(String[] args) throws InterruptedException {
    collections();
    Lock fair = new ReentrantLock(true);
    excludes("ReentrantLock", fair, fair);
    ReadWriteLock readWrite = new ReentrantReadWriteLock();
    excludes("ReentrantReadWriteLock", readWrite.writeLock(), readWrite.readLock());
    StampedLock stamped = new StampedLock();
    excludes("StampedLock", stamped.asWriteLock(), stamped.asReadLock());
    conditions();
  }
}
