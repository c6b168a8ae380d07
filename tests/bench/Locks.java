// Uncontended monitors, explicit locks, atomics and concurrent collections.
// group: objects

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

public class Locks {
  static final class Account {
    private long balance;
    synchronized void add(long amount) {
      balance += amount;
    }
    synchronized long balance() {
      return balance;
    }
  }
  static long iterate(int transfers) {
    Map<Integer, Account> accounts = new ConcurrentHashMap<>();
    BlockingQueue<Account> audit = new LinkedBlockingQueue<>();
    ReentrantLock lock = new ReentrantLock();
    AtomicLong audited = new AtomicLong();
    for (int i = 0; i < transfers; i++) {
      Account from = accounts.computeIfAbsent(i % 1000, id -> new Account());
      Account to = accounts.computeIfAbsent(i * 7 % 997, id -> new Account());
      lock.lock();
      try {
        from.add(-i);
        to.add(i);
      } finally {
        lock.unlock();
      }
      audit.add(to);
      if (audit.size() > 16) {
        audited.addAndGet(audit.remove().balance());
      }
    }
    return audited.get();
  }
  public static void main(String[] args) {
    Harness.run(args, 200000, Locks::iterate);
  }
}
