// Waits for a condition without assuming how long it takes; the runner's time-out catches one that never holds.

import java.util.function.BooleanSupplier;

final class Await {
  static void state(Thread thread, Thread.State state) throws InterruptedException {
    while (thread.getState() != state) {
      Thread.sleep(1);
    }
  }
  /** Collects until the condition holds, and says whether it did. */
  static boolean collected(BooleanSupplier condition) throws InterruptedException {
    for (int attempt = 0; attempt < 200 && !condition.getAsBoolean(); attempt++) {
      System.gc();
      Thread.sleep(attempt);
    }
    return condition.getAsBoolean();
  }
  /** Runs the body on several threads at once and joins them. */
  static void threads(int count, java.util.function.IntConsumer body) throws InterruptedException {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      int index = i;
      threads[i] = new Thread(() -> body.accept(index));
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }
  private Await() {}
}
