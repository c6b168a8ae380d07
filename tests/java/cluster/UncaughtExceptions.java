// An exception that ends a thread on a worker reaches its handler, or stderr, with its stack trace. One that ends main
// sets the exit code, and the job still waits for the workers' threads.
// exit: 1
// stderr: Exception in thread "unhandled"
// stderr: IllegalStateException: on a worker
// stderr: at UncaughtExceptions.lambda
// stderr: IllegalStateException: in main

import ferry.Cluster;
import support.Nodes;

public class UncaughtExceptions {
  static volatile Throwable caught;

  static void fail(String where) {
    throw new IllegalStateException(where);
  }

  static void runFailing(String name, Thread.UncaughtExceptionHandler handler) throws InterruptedException {
    Thread thread = new Thread(() -> fail("on a worker"), name);
    thread.setUncaughtExceptionHandler(handler);
    Cluster.start(thread, Cluster.size() - 1);
    thread.join();
    System.out.println(thread.getState());
  }

  public static void main(String[] args) throws InterruptedException {
    runFailing("unhandled", null);
    runFailing("handled", (thread, thrown) -> caught = thrown);
    // This node is the first to ask for the frames.
    System.out.println(caught);
    System.out.println(caught.getStackTrace()[0]);
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println(thread.getName()));
    runFailing("handled by default", null);
    Thread.setDefaultUncaughtExceptionHandler(null);

    Thread main = Thread.currentThread();
    Nodes.start(1, () -> {
      main.join();
      System.out.println("a worker outlived main");
    });
    fail("in main");
  }
}
