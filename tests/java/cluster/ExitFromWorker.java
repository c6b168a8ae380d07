// System.exit on a worker runs the shutdown hooks and ends the job with its code, whatever the other threads are doing.
// exit: 7

import java.util.concurrent.CountDownLatch;
import support.Nodes;

public class ExitFromWorker {
  static int lastWords;

  public static void main(String[] args) throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(lastWords)));
    CountDownLatch busy = new CountDownLatch(2);
    Nodes.start(2, () -> {
      busy.countDown();
      Nodes.until(() -> false);
    });
    Nodes.start(3, () -> {
      busy.countDown();
      Thread.sleep(Long.MAX_VALUE);
    });
    Nodes.run(1, () -> {
      busy.await();
      System.out.println("leaving");
      lastWords = 42;
      System.exit(7);
    });
    System.out.println("exit returned");
  }
}
