// Cleaners run for dead objects only; reachabilityFence keeps one alive; direct buffers give their memory back.
// options: -Xmx32m
// allow-jit: deoptimized

import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

public class CleanersAndDirectBuffers {
  static boolean survivesUntilFence(boolean collect) {
    Object owner = new Object();
    WeakReference<Object> watcher = new WeakReference<>(owner);
    if (collect) {
      System.gc();
    }
    boolean alive = !watcher.refersTo(null);
    Reference.reachabilityFence(owner);
    return alive;
  }
  public static void main(String[] args) throws Throwable {
    Cleaner cleaner = Cleaner.create();
    AtomicInteger cleaned = new AtomicInteger();
    Object kept = new Object();
    Cleaner.Cleanable explicit = cleaner.register(kept, () -> cleaned.addAndGet(1000));
    for (int i = 0; i < 100; i++) {
      cleaner.register(new Object(), cleaned::incrementAndGet);
    }
    System.out.println(Await.collected(() -> cleaned.get() == 100));
    explicit.clean();
    explicit.clean();
    Reference.reachabilityFence(kept);
    System.out.println(cleaned.get());
    int alive = 0;
    for (int i = 0; i < 8000; i++) {
      alive += survivesUntilFence(i % 1000 == 0) ? 1 : 0;
    }
    System.out.println(alive);
    long total = 0;
    for (int i = 0; i < 100; i++) {
      total += ByteBuffer.allocateDirect(2 << 20).putInt(4096, i).getInt(4096);
    }
    System.out.println(total);
  }
}
