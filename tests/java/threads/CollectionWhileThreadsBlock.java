// A collection does not wait for threads that sleep, wait or sit in a system call, and it updates their frames.
// allow-jit: deoptimized

import java.nio.channels.*;
import java.util.concurrent.*;

public class CollectionWhileThreadsBlock {
  public static void main(String[] args) throws Throwable {
    Pipe pipe = Pipe.open();
    Object gate = new Object();
    CountDownLatch started = new CountDownLatch(4);
    CountDownLatch release = new CountDownLatch(1);
    Show.Action[] blockers = {
        () -> Channels.newInputStream(pipe.source()).read(), release::await, () -> {synchronized (gate){gate.notify();
  }
}
, () -> {
  while (release.getCount() > 0) {
    Thread.sleep(5);
  }
}
}
;
Thread[] threads = new Thread[blockers.length];
int[] results = new int[blockers.length];
synchronized (gate) {
  for (int i = 0; i < threads.length; i++) {
    int index = i;
    threads[i] = new Thread(() -> {
      int[] own = {index + 10};
      started.countDown();
      try {
        blockers[index].run();
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
      results[index] = own[0];
    });
    threads[i].start();
  }
  started.await();
  for (int i = 0; i < 5; i++) {
    Thread.sleep(2);
    System.gc();
  }
}
release.countDown();
pipe.sink().close();
for (Thread thread : threads) {
  thread.join();
}
System.out.println(java.util.Arrays.toString(results));
}
}
