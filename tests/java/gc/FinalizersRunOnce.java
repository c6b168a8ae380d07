// A finalizer sees its object intact, may resurrect it or throw, and runs once, even if compiled code made the object.
// allow-jit: deoptimized

import java.lang.ref.*;
import java.util.concurrent.atomic.AtomicInteger;

public class FinalizersRunOnce {
  static final AtomicInteger FINALIZED = new AtomicInteger();
  static volatile Phoenix risen;
  static class Counted {
    final int[] weight = {1};
    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      FINALIZED.addAndGet(weight[0]);
      throw new IllegalStateException("ignored");
    }
  }
  static final class Inherits extends Counted {}
  static final class Phoenix {
    final int[] data = {9};
    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      FINALIZED.incrementAndGet();
      risen = this;
    }
  }
  static int make(int i) {
    return (i % 2 == 0 ? new Counted() : new Inherits()).weight.length;
  }
  static Reference<?>[] watch() {
    Phoenix phoenix = new Phoenix();
    return new Reference<?>[] {new WeakReference<>(phoenix), new PhantomReference<>(phoenix, new ReferenceQueue<>())};
  }
  public static void main(String[] args) throws Throwable {
    for (int i = 0; i < 5000; i++) {
      make(i);
    }
    System.out.println(Await.collected(() -> FINALIZED.get() == 5000));
    Reference<?>[] references = watch();
    System.out.println(Await.collected(() -> risen != null) + " " + risen.data[0] + " " + references[0].refersTo(null)
        + " " + references[1].refersTo(null));
    risen = null;
    System.out.println(Await.collected(() -> references[1].refersTo(null)));
    System.runFinalization();
    System.out.println(FINALIZED.get() + " " + risen);
  }
}
