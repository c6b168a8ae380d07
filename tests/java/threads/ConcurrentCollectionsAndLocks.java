// Atomics, locks, synchronisers and concurrent collections keep exact counts under contention.
// allow-jit: deoptimized
// cluster-options: -Drounds=120

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

public class ConcurrentCollectionsAndLocks {
  static final int ROUNDS = Integer.getInteger("rounds", 2500);
  static long locked;
  static long written;
  static long stamped;
  volatile int updated;
  public static void main(String[] args) throws Throwable {
    AtomicLong atomic = new AtomicLong();
    LongAdder adder = new LongAdder();
    AtomicIntegerArray cells = new AtomicIntegerArray(3);
    var updater = AtomicIntegerFieldUpdater.newUpdater(ConcurrentCollectionsAndLocks.class, "updated");
    var holder = new ConcurrentCollectionsAndLocks();
    Lock lock = new ReentrantLock();
    ReadWriteLock readWrite = new ReentrantReadWriteLock();
    StampedLock stampedLock = new StampedLock();
    Semaphore permits = new Semaphore(2);
    Phaser phaser = new Phaser(4);
    Map<Integer, Integer> hashed = new ConcurrentHashMap<>();
    NavigableSet<Integer> ordered = new ConcurrentSkipListSet<>();
    Queue<Integer> queue = new ConcurrentLinkedQueue<>();
    List<Integer> copied = new CopyOnWriteArrayList<>();
    Await.threads(4, index -> {
      for (int i = 0; i < ROUNDS; i++) {
        atomic.accumulateAndGet(i, Long::sum);
        adder.add(i);
        cells.incrementAndGet(i % 3);
        updater.decrementAndGet(holder);
        lock.lock();
        locked++;
        lock.unlock();
        readWrite.writeLock().lock();
        written++;
        readWrite.writeLock().unlock();
        long stamp = stampedLock.writeLock();
        stamped++;
        stampedLock.unlock(stamp);
        permits.acquireUninterruptibly();
        hashed.merge(i % 1000, 1, Integer::sum);
        ordered.add(i * 4 + index);
        queue.add(i);
        permits.release();
        if (i % 100 == 0) {
          copied.add(i);
          phaser.arriveAndAwaitAdvance();
        }
      }
    });
    System.out.println(List.of(atomic, adder, cells, holder.updated, locked, written, stamped, hashed.hashCode(),
        ordered.size(), ordered.last(), queue.size(), copied.size(), phaser.getPhase()));
  }
}
