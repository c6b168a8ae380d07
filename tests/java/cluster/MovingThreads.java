// What a thread takes along when it moves: its frames of every tier, objects that compiled code never allocated, the
// monitors that it holds, its permit, its interrupt and its CPU time. It says most with forced migration.

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.locks.LockSupport;
import support.Nodes;

public class MovingThreads {
  static final int THREADS = 3;
  static final int ROUNDS = 60;
  static final Object outer = new Object();
  static final Object inner = new Object();
  static int turn;
  static int inside;
  static long guarded;
  static volatile boolean isBusy;

  static final class Pair {
    long low;
    double high;

    synchronized void add(int amount) {
      addAgain(amount);
      low += spin(amount);
    }

    synchronized void addAgain(int amount) {
      high += spin(amount) / 3.0;
    }
  }

  static long spin(int seed) {
    long value = seed;
    for (int i = 0; i < 40; i++) {
      value = value * 31 + i;
    }
    return value & 0xff;
  }

  static long recurse(int depth, double scale, String label) {
    if (depth == 0) {
      Pair pair = new Pair();
      for (int i = 0; i < 500; i++) {
        pair.add(i);
      }
      return pair.low + (long) (pair.high * scale);
    }
    try {
      if (depth == 5) {
        throw new IllegalStateException(Long.toString(recurse(depth - 1, scale + 1, label)));
      }
      return label.length() + recurse(depth - 1, scale * 1.5, label + depth);
    } catch (IllegalStateException carrier) {
      return Long.parseLong(carrier.getMessage()) + depth;
    }
  }

  static void check(boolean holds, String complaint) {
    if (!holds) {
      throw new AssertionError(complaint);
    }
  }

  static void keepMonitors(int me) throws InterruptedException {
    for (int round = 0; round < ROUNDS; round++) {
      synchronized (outer) {
        synchronized (outer) {
          while (turn != me) {
            outer.wait();
          }
          check(inside++ == 0, "two threads are inside");
          synchronized (inner) {
            guarded += recurse(3, 1, "");
          }
          check(!Thread.holdsLock(inner), "a monitor was kept");
        }
        guarded += recurse(2, 1, "");
        check(Thread.holdsLock(outer) && --inside == 0, "a monitor was lost");
        turn = (me + 1) % THREADS;
        outer.notifyAll();
      }
      check(!Thread.holdsLock(outer), "a monitor was kept");
    }
  }

  // A lost permit leaves the thread parked, and the test runs into its time limit.
  static long keepState() {
    ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    Thread self = Thread.currentThread();
    long sum = 0;
    long cpuNanos = 0;
    for (int round = 0; round < ROUNDS; round++) {
      LockSupport.unpark(self);
      sum += recurse(8, round, "x");
      LockSupport.park();
      self.interrupt();
      sum += recurse(1, round, "y");
      check(Thread.interrupted() && Thread.currentThread() == self, "the thread is another");
      long before = cpuNanos;
      cpuNanos = bean.getCurrentThreadCpuTime();
      check(cpuNanos >= before, "its CPU time went back");
    }
    return sum;
  }

  static void stayVisible() throws InterruptedException {
    Thread busy = Nodes.start(1, () -> {
      for (isBusy = true; isBusy;) {
        recurse(2, 1, "");
      }
    });
    Nodes.until(() -> isBusy);
    for (int look = 0; look < 30; look++) {
      StackTraceElement[] trace = Thread.getAllStackTraces().get(busy);
      check(trace != null && trace[trace.length - 1].getMethodName().equals("run"), "a thread has no stack");
    }
    isBusy = false;
    busy.join();
  }

  public static void main(String[] arguments) throws InterruptedException {
    Nodes.each(THREADS, MovingThreads::keepMonitors);
    System.out.println(guarded);
    long[] sums = new long[THREADS];
    Nodes.each(THREADS, me -> sums[me] = keepState());
    System.out.println(java.util.Arrays.toString(sums));
    stayVisible();
  }
}
