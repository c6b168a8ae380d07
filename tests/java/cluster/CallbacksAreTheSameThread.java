// A JNI method runs on node 0, and the Java code that it calls back is still the worker's thread: it has that thread's
// monitors, permit and interrupts.

import java.util.concurrent.locks.LockSupport;
import support.Nodes;

public class CallbacksAreTheSameThread {
  static native void callBack(Nodes.Action action);
  synchronized native void callBackLocked(Nodes.Action action);
  static native void enter(Object lock);
  static native void exit(Object lock);

  int turn;

  synchronized void relock() {
    System.out.println("entered again: " + Thread.holdsLock(this));
  }

  void monitorsOfTheCaller() throws InterruptedException {
    Nodes.run(1, () -> {
      callBackLocked(this::relock);
      synchronized (this) {
        callBack(() -> callBack(this::relock));
        System.out.println("still held: " + Thread.holdsLock(this));
      }
      callBack(() -> System.out.println("held by nobody: " + Thread.holdsLock(this)));
      callBack(() -> Show.outcome("notify without the monitor", this::notify));
    });
  }

  void takeTurns(int parity) throws InterruptedException {
    for (; turn < 10; wait()) {
      if (turn % 2 == parity) {
        turn++;
        notifyAll();
      }
      if (turn == 10) {
        return;
      }
    }
  }

  void monitorsOfJni() throws InterruptedException {
    Object lock = new Object();
    Nodes.run(1, () -> {
      enter(lock);
      synchronized (lock) {
        lock.notify();
      }
      System.out.println("held after the native has returned: " + Thread.holdsLock(lock));
      exit(lock);
      System.out.println("held after the exit: " + Thread.holdsLock(lock));
      Show.outcome("second exit", () -> exit(lock));
    });
    synchronized (lock) {
      System.out.println("free for another thread");
    }
  }

  static void interruptIn(String label, Thread.State state, Nodes.Action blocking) throws InterruptedException {
    Thread thread = Nodes.start(1, () -> callBack(() -> Show.outcome(label, blocking::run)));
    Await.state(thread, state);
    thread.interrupt();
    thread.join();
  }

  public static void main(String[] args) throws InterruptedException {
    System.loadLibrary("CallbacksAreTheSameThread");
    var test = new CallbacksAreTheSameThread();
    test.monitorsOfTheCaller();
    Nodes.each(2, parity -> test.callBackLocked(() -> test.takeTurns(parity)));
    System.out.println("turns: " + test.turn);
    test.monitorsOfJni();
    interruptIn("sleep", Thread.State.TIMED_WAITING, () -> Thread.sleep(1_000_000));
    interruptIn("park", Thread.State.WAITING, LockSupport::park);
    interruptIn("wait", Thread.State.WAITING, () -> {
      synchronized (test) {
        test.wait();
  }
});
}
}
