// Runs parts of a test on chosen nodes. Numbers wrap around, so a test runs on any cluster and on stock java.
package support;

import ferry.Cluster;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;

public final class Nodes {
  public interface Action {
    void run() throws Throwable;
  }
  public interface NumberedAction {
    void run(int number) throws Throwable;
  }
  /** A failure ends the test, since other threads may be waiting for this one. */
  public static Thread start(int node, Action action) {
    Thread thread = new Thread(() -> {
      try {
        action.run();
      } catch (Throwable thrown) {
        thrown.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    });
    Cluster.start(thread, node % Cluster.size());
    return thread;
  }
  public static void run(int node, Action action) throws InterruptedException {
    start(node, action).join();
  }
  public static <T> T call(int node, Callable<T> computation) throws InterruptedException {
    var result = new Object() { T value; };
    run(node, () -> result.value = computation.call());
    return result.value;
  }
  /** Runs number 0 on node 1, number 1 on node 2 and so on, all at once. */
  public static void each(int count, NumberedAction action) throws InterruptedException {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      int number = i;
      threads[i] = start(number + 1, () -> action.run(number));
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }
  public static void together(Action... actions) throws InterruptedException {
    each(actions.length, number -> actions[number].run());
  }
  /** Yields, because there may be more nodes than cores. */
  public static void until(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      Thread.yield();
    }
  }
  public static void verdict(String forbiddenOutcome, boolean wasSeen) {
    System.out.println(forbiddenOutcome.concat(wasSeen ? ": SEEN" : ": not seen"));
  }
  private Nodes() {}
}
