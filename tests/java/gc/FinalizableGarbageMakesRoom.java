// Garbage that waits for its finalizer or its cleaner is no reason for an OutOfMemoryError, but a stuck finalizer is.
// options: -Xmx96m
// modes: off background quick

import java.lang.ref.Cleaner;
import java.util.*;
import java.util.concurrent.Semaphore;

public class FinalizableGarbageMakesRoom {
  static final Cleaner CLEANER = Cleaner.create();
  static final Semaphore GATE = new Semaphore(0);
  static volatile Object sink;

  static final class Heavy {
    final byte[] payload = new byte[100_000];
    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      payload[0]++;
    }
  }

  static final class Stuck {
    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      GATE.acquireUninterruptibly();
    }
  }

  static void dropFinalizable(int count) {
    for (int made = 0; made < count; made++) {
      sink = new Heavy();
    }
  }

  static void dropCleanable(int count) {
    for (int made = 0; made < count; made++) {
      byte[] payload = new byte[100_000];
      CLEANER.register(new Object(), () -> payload[0]++);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Show.outcome("finalizers", () -> dropFinalizable(10_000));
    Show.outcome("cleaners", () -> dropCleanable(10_000));
    sink = new Stuck();
    sink = null;
    Await.collected(GATE::hasQueuedThreads);
    boolean ranOut = false;
    try {
      dropFinalizable(2000);
    } catch (OutOfMemoryError full) {
      ranOut = true;
      GATE.release();
      Thread.sleep(500);
    }
    System.out.println("behind a stuck finalizer the heap runs out: " + ranOut);
  }
}
