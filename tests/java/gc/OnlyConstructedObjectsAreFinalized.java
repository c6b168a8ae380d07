// JLS 12.6.1: an object is finalizable once Object's constructor has completed for it, and not before.
// allow-jit: deoptimized
// stress-every: 5000

import java.util.concurrent.atomic.AtomicInteger;

public class OnlyConstructedObjectsAreFinalized {
  static final AtomicInteger FINALIZED = new AtomicInteger();
  static Object sink;

  static class Base {
    Base(boolean failsLate) {
      if (failsLate) {
        throw new IllegalStateException();
      }
    }
  }

  static final class Plain extends Base {
    Plain() {
      super(false);
    }
  }

  // Loaded only after Base's constructor has been compiled.
  static final class Mortal extends Base {
    Mortal(int kind) {
      super(check(kind));
    }
    static boolean check(int kind) {
      if (kind == 0) {
        throw new IllegalArgumentException();
      }
      return kind == 1;
    }
    static void makeSome() {
      for (int round = 0; round < 6000; round++) {
        try {
          new Mortal(round % 3);
        } catch (IllegalArgumentException | IllegalStateException expected) {
          sink = null;
        }
      }
    }
    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      FINALIZED.incrementAndGet();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    for (int round = 0; round < 6000; round++) {
      sink = new Plain();
    }
    Mortal.makeSome();
    Await.collected(() -> FINALIZED.get() >= 4000);
    System.gc();
    System.runFinalization();
    System.out.println(FINALIZED.get());
  }
}
