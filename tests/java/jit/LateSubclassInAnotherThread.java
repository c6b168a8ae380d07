// Threads that spin or sleep in code with an inlined body must see the override that another thread loads.
// expect-jit: osr deoptimized

import java.util.concurrent.CountDownLatch;

public class LateSubclassInAnotherThread {
  static class Gate {
    boolean isOpen() {
      return false;
    }
  }
  static class OpenGate extends Gate {
    @Override
    boolean isOpen() {
      return true;
    }
  }
  static volatile Gate gate = new Gate();
  static volatile int spins;
  static volatile boolean sleeperSawOverride;
  static boolean afterWaiting(CountDownLatch latch) throws InterruptedException {
    boolean before = gate.isOpen();
    latch.await();
    return !before && gate.isOpen();
  }
  public static void main(String[] args) throws Throwable {
    CountDownLatch passed = new CountDownLatch(0);
    CountDownLatch loaded = new CountDownLatch(1);
    for (int i = 0; i < 10000; i++) {
      afterWaiting(passed);
    }
    Thread sleeper = new Thread(() -> {
      try {
        sleeperSawOverride = afterWaiting(loaded);
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    });
    Thread spinner = new Thread(() -> {
      while (!gate.isOpen()) {
        spins = Math.min(spins + 1, 200000);
      }
    });
    sleeper.start();
    spinner.start();
    Await.state(sleeper, Thread.State.WAITING);
    while (spins < 200000) {
      Thread.sleep(1);
    }
    gate = (Gate) Class.forName("LateSubclassInAnotherThread$OpenGate").getDeclaredConstructor().newInstance();
    loaded.countDown();
    spinner.join();
    sleeper.join();
    System.out.println("the spinner stopped; the sleeper saw the override: " + sleeperSawOverride);
  }
}
