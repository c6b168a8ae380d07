// What ThreadMXBean says about blocked, waiting and deadlocked threads.
// allow-jit: deoptimized

import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

public class ThreadBean {
  static final ThreadMXBean BEAN = ManagementFactory.getThreadMXBean();
  static class Left {}
  static class Right {}

  static Thread start(String name, Runnable body) {
    Thread thread = new Thread(body, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
  static void cross(Object first, Object second, Phaser both) {
    synchronized (first) {
      both.arriveAndAwaitAdvance();
      synchronized (second) {
        System.out.println("unreachable");
      }
    }
  }
  static void crossLocks(Lock first, Lock second, Phaser both) {
    first.lock();
    both.arriveAndAwaitAdvance();
    second.lock();
  }
  static int count(long[] ids) {
    return ids == null ? 0 : ids.length;
  }
  static void describe(ThreadInfo info) {
    System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
        + " of " + info.getLockOwnerName() + ", holds "
        + Arrays.stream(info.getLockedMonitors()).map(LockInfo::getClassName).toList() + " and "
        + info.getLockedSynchronizers().length
        + ", in cross: " + Arrays.toString(info.getStackTrace()).contains("cross"));
  }

  public static void main(String[] args) throws Exception {
    System.out.println(BEAN.findDeadlockedThreads() == null);
    long startedBefore = BEAN.getTotalStartedThreadCount();
    Object left = new Left();
    Object right = new Right();
    Lock one = new ReentrantLock();
    Lock other = new ReentrantLock();
    Phaser monitors = new Phaser(2);
    Phaser locks = new Phaser(2);
    Thread first = start("a", () -> cross(left, right, monitors));
    start("b", () -> cross(right, left, monitors));
    start("c", () -> crossLocks(one, other, locks));
    start("d", () -> crossLocks(other, one, locks));
    while (count(BEAN.findDeadlockedThreads()) < 4) {
      Thread.sleep(10);
    }
    System.out.println(count(BEAN.findMonitorDeadlockedThreads()));
    ThreadInfo[] infos = BEAN.getThreadInfo(BEAN.findDeadlockedThreads(), true, true);
    Arrays.stream(infos).sorted(Comparator.comparing(ThreadInfo::getThreadName)).forEach(ThreadBean::describe);

    System.out.println(BEAN.getThreadInfo(first.getId()).getStackTrace().length + " "
        + BEAN.getThreadInfo(first.getId(), 1).getStackTrace().length + " " + BEAN.getThreadInfo(1_000_000));
    System.out.println(
        Arrays.stream(BEAN.dumpAllThreads(false, false)).anyMatch(info -> info.getThreadName().equals("main")));
    System.out.println((BEAN.getThreadCpuTime(first.getId()) > 0) + " " + (BEAN.getThreadUserTime(first.getId()) >= 0)
        + " " + BEAN.getThreadCpuTime(1_000_000));
    System.out.println(
        (BEAN.getTotalStartedThreadCount() - startedBefore >= 4) + " " + (BEAN.getPeakThreadCount() >= 5));
  }
}
