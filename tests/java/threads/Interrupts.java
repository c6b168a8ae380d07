// An interrupt ends each kind of waiting, before or during it, and the flag is cleared where an exception reports it.
// allow-jit: deoptimized

import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

public class Interrupts {
  static void interrupt(String label, Thread.State state, Show.Action action) throws InterruptedException {
    for (boolean early : new boolean[] {true, false}) {
      Thread thread = new Thread(() -> {
        if (early) {
          Thread.currentThread().interrupt();
        }
        Show.outcome(label, action);
        System.out.println("  flag " + Thread.interrupted() + " " + Thread.interrupted());
      });
      thread.start();
      if (!early) {
        Await.state(thread, state);
        thread.interrupt();
      }
      thread.join();
    }
  }
  public static void main(String[] args) throws Throwable {
    Object lock = new Object();
    Thread main = Thread.currentThread();
    interrupt("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
    interrupt("wait", Thread.State.WAITING, () -> { synchronized (lock) { try { lock.wait();
  }
  finally {
    System.out.println(Thread.holdsLock(lock));
  }
}
});
    interrupt("timed wait", Thread.State.TIMED_WAITING, () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE);
    }
    });
    interrupt("join", Thread.State.WAITING, main::join);
    interrupt("park", Thread.State.WAITING, () -> {
      while (!Thread.currentThread().isInterrupted()) {
        LockSupport.park();
      }
    });
    interrupt("queue", Thread.State.WAITING, () -> new LinkedBlockingQueue<>().take());
    interrupt("channel", Thread.State.RUNNABLE, () -> Pipe.open().source().read(ByteBuffer.allocate(1)));
    interrupt("spin", Thread.State.RUNNABLE, () -> {
      while (!Thread.currentThread().isInterrupted()) {
        Thread.onSpinWait();
      }
    });
    Thread blocked = new Thread(() -> { synchronized (lock) { System.out.println("entered " + Thread.interrupted());
    }
    });
    synchronized (lock) {
      blocked.start();
      Await.state(blocked, Thread.State.BLOCKED);
      blocked.interrupt();
      System.out.println("entering is not interruptible");
    }
    blocked.join();
    }
    }
