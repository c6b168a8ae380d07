// wait gives up every level of its monitor, and only that monitor, and takes them back. No notification is lost.
// allow-jit: deoptimized
// cluster-options: -Drounds=300

import java.util.concurrent.atomic.AtomicLong;

public class WaitAndNotify {
  static final int ROUNDS = Integer.getInteger("rounds", 2500);
  private int slot;
  private boolean full;
  void await(boolean wanted) {
    synchronized (this) {
      while (full != wanted) {
        try {
          wait();
        } catch (InterruptedException e) {
          throw new AssertionError(e);
        }
      }
    }
  }
  synchronized void put(int value) {
    await(false);
    slot = value;
    full = true;
    notifyAll();
  }
  synchronized int take() {
    await(true);
    full = false;
    notifyAll();
    return slot;
  }
  public static void main(String[] args) throws Throwable {
    WaitAndNotify box = new WaitAndNotify();
    AtomicLong total = new AtomicLong();
    Await.threads(4, index -> {
      for (int i = 0; i < ROUNDS; i++) {
        if (index < 2) {
          box.put(i);
        } else {
          total.addAndGet(box.take());
        }
      }
    });
    System.out.println(total);
    Object outer = new Object();
    Thread waiter = new Thread(() -> { synchronized (outer) { System.out.println("took " + box.take() + " " + Thread.holdsLock(outer) + " " + Thread.holdsLock(box));
  }
});
waiter.start();
Await.state(waiter, Thread.State.WAITING);
System.gc();
synchronized (box) {
  box.slot = 8;
  box.full = true;
  box.notify();
  Await.state(waiter, Thread.State.BLOCKED);
  System.out.println("notified, still excluded");
}
waiter.join();
Show.outcome("wait unowned", () -> box.wait());
Show.outcome("notify unowned", box::notify);
Show.outcome("notifyAll unowned", box::notifyAll);
synchronized (box) {
  Show.outcome("negative", () -> box.wait(-1));
  Show.outcome("times out", () -> box.wait(2, 5));
}
}
}
