// Volatile accesses are sequentially consistent and publish what came before; final fields and longs are never torn.
// allow-jit: deoptimized
// cluster-options: -Dbatch=40
// stress-every: 10000

import java.util.concurrent.atomic.AtomicInteger;

public class MemoryModel {
  static final int BATCH = Integer.getInteger("batch", 2000);
  static final class Flags {
    volatile int x, y;
    int sawX, sawY;
  }
  static final class Frozen {
    final int[] values;
    Frozen(int value) {
      values = new int[] {value, -value, 1};
    }
  }
  static volatile int sequence;
  static volatile long wide;
  static int payload;
  static Frozen racy = new Frozen(0);
  static void storeThenLoad(Flags[] batch, int side) {
    for (Flags flags : batch) {
      if (side == 0) {
        flags.x = 1;
        flags.sawY = flags.y;
      } else {
        flags.y = 1;
        flags.sawX = flags.x;
      }
    }
  }
  public static void main(String[] args) throws Throwable {
    Flags[][] batches = new Flags[60][BATCH];
    for (Flags[] batch : batches) {
      java.util.Arrays.setAll(batch, i -> new Flags());
    }
    AtomicInteger arrived = new AtomicInteger();
    Await.threads(2, side -> {
      for (int i = 0; i < batches.length; i++) {
        arrived.incrementAndGet();
        while (arrived.get() < 2 * (i + 1)) {
          Thread.yield();
        }
        storeThenLoad(batches[i], side);
      }
    });
    int reordered = 0;
    for (Flags[] batch : batches) {
      for (Flags flags : batch) {
        reordered += flags.sawX + flags.sawY == 0 ? 1 : 0;
      }
    }
    System.out.println("loads that overtook a store: " + reordered);
    AtomicInteger violations = new AtomicInteger();
    Await.threads(2, side -> {
      if (side == 0) {
        for (int i = 1; i <= 100 * BATCH; i++) {
          payload = i;
          racy = new Frozen(i);
          wide = -(i & 1);
          sequence = i;
        }
        return;
      }
      for (int seen = 0; seen < 100 * BATCH;) {
        seen = sequence;
        int[] values = racy.values;
        long whole = wide;
        if (payload < seen || values[0] + values[1] + values[2] != 1 || whole != 0 && whole != -1) {
          violations.incrementAndGet();
        }
      }
    });
    System.out.println("stale or torn reads: " + violations);
  }
}
