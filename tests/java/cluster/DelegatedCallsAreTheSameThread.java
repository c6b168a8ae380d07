// Litmus: code that a contended object calls back sees its own thread, wherever the call runs.
// Each part repeats until the adaptive protocol has begun to delegate it.

import ferry.Cluster;
import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import support.Nodes;

public class DelegatedCallsAreTheSameThread {
  static final int ROUNDS = 60;
  static final int CHECKED_ROUNDS = 4;
  static final ThreadLocal<Integer> OWN_NODE = new ThreadLocal<>();

  static final class Ledger {
    private int entries;

    synchronized int enter(Runnable callback) {
      callback.run();
      return ++entries;
    }
  }

  interface Caller {
    void callBack(Runnable callback);
  }

  static void check(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }

  static boolean isCalledBy(StackTraceElement[] frames, String method) {
    return Arrays.stream(frames).filter(frame -> frame.getMethodName().equals(method)).count() == 1;
  }

  static void lookAround(Caller caller) {
    Thread self = Thread.currentThread();
    int node = Cluster.node();
    Object monitor = new Object();
    ReentrantLock lock = new ReentrantLock();
    OWN_NODE.set(node);
    lock.lock();
    LockSupport.unpark(self);
    synchronized (monitor) {
      caller.callBack(() -> {
        LockSupport.park();
        check(Thread.currentThread() == self && Cluster.node() == node && OWN_NODE.get() == node, "identity");
        check(Thread.holdsLock(monitor) && lock.isHeldByCurrentThread(), "locks");
        check(isCalledBy(new Throwable().getStackTrace(), "lookAround"), "stack trace");
        check(StackWalker.getInstance().walk(frames -> frames.anyMatch(f -> f.getMethodName().equals("lookAround"))),
            "walk");
        synchronized (monitor) {
          OWN_NODE.set(-1);
        }
        self.interrupt();
      });
    }
    check(Thread.interrupted() && OWN_NODE.get() == -1, "what the callback has left");
    caller.callBack(() -> LockSupport.unpark(self));
    LockSupport.park();
  }

  static void fail(Caller caller) {
    try {
      caller.callBack(() -> { throw new IllegalStateException(); });
      check(false, "the exception was lost");
    } catch (IllegalStateException thrown) {
      check(isCalledBy(thrown.getStackTrace(), "fail"), "the exception's stack trace");
    }
  }

  static void takeTurns(String name, Caller caller) throws InterruptedException {
    CyclicBarrier barrier = new CyclicBarrier(3);
    Nodes.each(3, number -> {
      for (int turn = 0; turn < 3 * ROUNDS; turn++) {
        if (turn % 3 == number) {
          caller.callBack(Thread::onSpinWait);
          if (turn >= 3 * (ROUNDS - CHECKED_ROUNDS)) {
            lookAround(caller);
            fail(caller);
          }
        }
        barrier.await();
      }
    });
    System.out.println(name);
  }

  static void barrierAction() throws InterruptedException {
    int[] written = new int[6];
    int[] trips = {0};
    CyclicBarrier barrier = new CyclicBarrier(written.length, () -> {
      trips[0]++;
      check(Arrays.stream(written).allMatch(round -> round == trips[0]), "the action missed a write");
      check(trips[0] % 20 != 0 || OWN_NODE.get() == Cluster.node(), "the action's thread");
    });
    Nodes.each(written.length, number -> {
      OWN_NODE.set(Cluster.node());
      for (int round = 1; round <= ROUNDS; round++) {
        written[number] = round;
        barrier.await();
        check(trips[0] == round, "a thread missed the action's write");
      }
    });
    System.out.println(trips[0]);
  }

  public static void main(String[] args) throws InterruptedException {
    ConcurrentHashMap<String, Integer> map = new ConcurrentHashMap<>();
    takeTurns("compute", callback -> map.compute("key", (key, count) -> {
      callback.run();
      return count == null ? 1 : count + 1;
    }));
    AtomicReference<Integer> reference = new AtomicReference<>(0);
    takeTurns("updateAndGet", callback -> reference.updateAndGet(count -> {
      callback.run();
      return count + 1;
    }));
    Ledger ledger = Nodes.call(1, Ledger::new);
    takeTurns("synchronized", ledger::enter);
    System.out.println(Arrays.asList(map.get("key"), reference.get(), ledger.enter(Thread::onSpinWait)));
    barrierAction();
  }
}
