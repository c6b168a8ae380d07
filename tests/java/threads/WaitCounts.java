// ThreadInfo counts the times that a thread was blocked on a monitor, and the times that it waited.

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;

public class WaitCounts {
  static ThreadInfo infoOf(Thread thread) {
    return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
  }

  static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
    while (thread.getState() != state) Thread.sleep(1);
  }

  static void waitOn(Object lock) {
    synchronized (lock) {
      try {
        lock.wait();
      } catch (InterruptedException expected) {
        System.out.println("interrupted");
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Object lock = new Object();
    Thread worker = new Thread(() -> waitOn(lock));
    synchronized (lock) {
      worker.start();
      awaitState(worker, Thread.State.BLOCKED);
      while (infoOf(worker).getBlockedCount() == 0) Thread.sleep(1);
      System.out.println("blocked, and waited " + infoOf(worker).getWaitedCount());
    }
    awaitState(worker, Thread.State.WAITING);
    System.out.println(
        "waited " + (infoOf(worker).getWaitedCount() > 0) + ", in native code " + infoOf(worker).isInNative());
    worker.interrupt();
  }
}
