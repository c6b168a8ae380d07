// Closing a shared scope frees its memory, so a loop that is using it must stop, wherever its check was moved to.
// options: --add-modules=jdk.incubator.foreign
// allow-jit: deoptimized
// stress-every: 5000

import java.nio.ByteBuffer;
import java.util.concurrent.CountDownLatch;

public class SharedScopeCloses {
  // So much that freeing it unmaps it.
  static final int BYTES = 40 << 20;

  static void use(ByteBuffer buffer, boolean writes, int bytes) {
    if (writes) {
      Mappings.fill(buffer, bytes);
    } else {
      Mappings.sum(buffer, bytes);
    }
  }

  public static void main(String[] args) throws Exception {
    for (boolean writes : new boolean[] {false, true, false, true}) {
      var segment = new Mappings.SharedSegment(BYTES);
      var isWarm = new CountDownLatch(1);
      Thread user = new Thread(() -> {
        try {
          for (int round = 0; round < 3; round++) {
            use(segment.buffer, writes, 30_000);
          }
          isWarm.countDown();
          while (true) {
            use(segment.buffer, writes, BYTES);
          }
        } catch (IllegalStateException closed) {
          System.out.println("stopped");
        }
      });
      user.start();
      isWarm.await();
      Thread.sleep(30);
      segment.close();
      user.join();
    }
  }
}
