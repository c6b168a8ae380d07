// On stock java these tests run Ferry's own ferry package, so that is no independent oracle. Each therefore says what
// it expects. Node numbers wrap around, so a test runs on any cluster.
package support;

import ferry.Cluster;
import java.util.Objects;

public final class Check {
  public interface Action {
    void run() throws Throwable;
  }
  public static void equal(String what, Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      fail(new AssertionError(what + ": expected " + expected + " but got " + actual));
    }
  }
  /** Also prints it, so only one thread at a time may call this and the next. */
  public static void shows(String what, Object expected, Object actual) {
    equal(what, expected, actual);
    System.out.println(what + ": " + actual);
  }
  public static void refuses(String what, Class<? extends Throwable> expected, Action action) {
    shows(what, expected, thrownBy(action));
  }
  public static Class<?> thrownBy(Action action) {
    try {
      action.run();
      return null;
    } catch (Throwable thrown) {
      return thrown.getClass();
    }
  }
  public static int node(int number) {
    return number % Cluster.size();
  }
  public static Thread start(int node, Action action) {
    Thread thread = new Thread(() -> {
      try {
        action.run();
      } catch (Throwable thrown) {
        fail(thrown);
      }
    });
    Cluster.start(thread, node(node));
    return thread;
  }
  public static void run(int node, Action action) throws InterruptedException {
    start(node, action).join();
  }
  /** Returns once the thread is waiting in earnest. */
  public static Thread startWaiting(int node, Action action) throws InterruptedException {
    Thread thread = start(node, action);
    for (int seen = 0; seen < 3 && thread.isAlive(); seen = thread.getState() == Thread.State.WAITING ? seen + 1 : 0) {
      Thread.sleep(5);
    }
    return thread;
  }
  public static void join(Thread... threads) throws InterruptedException {
    for (Thread thread : threads) {
      thread.join();
    }
  }
  /** Other threads may be waiting for this one. */
  private static void fail(Throwable thrown) {
    thrown.printStackTrace();
    Runtime.getRuntime().halt(1);
  }
  private Check() {}
}
