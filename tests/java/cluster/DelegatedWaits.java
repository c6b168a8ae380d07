// Litmus: a thread that waits in a contended queue, barrier or latch can be seen, interrupted and timed out, and sees
// what was written before it was woken. Each part first makes the adaptive protocol delegate the calls.

import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import support.Nodes;

public class DelegatedWaits {
  static final int ROUNDS = 80;
  static volatile int stage;

  static void awaitWaiting(Thread thread, int atStage) {
    Nodes.until(() -> stage == atStage && thread.getState() == Thread.State.WAITING);
  }

  static boolean isInterruptedOut(Nodes.Action action) throws Throwable {
    try {
      action.run();
      return false;
    } catch (InterruptedException expected) {
      return !Thread.currentThread().isInterrupted();
    }
  }

  static void queue(BlockingQueue<int[]> queue) throws InterruptedException {
    stage = 0;
    BlockingQueue<int[]> returns = new ArrayBlockingQueue<>(1);
    Thread consumer = Nodes.start(1, () -> {
      boolean isStale = false;
      for (int round = 0; round < ROUNDS; round++) {
        int[] item = queue.take();
        isStale |= item[0] != round;
        returns.put(item);
      }
      Nodes.verdict("an item that was out of date", isStale);
      long start = System.nanoTime();
      boolean isEarly = queue.poll(10, TimeUnit.MILLISECONDS) != null || System.nanoTime() - start < 9_000_000;
      Nodes.verdict("an early time-out", isEarly);
      Thread.currentThread().interrupt();
      Nodes.verdict("an earlier interrupt that was lost", !isInterruptedOut(queue::take));
      stage = 1;
      Nodes.verdict("an interrupt that was lost", !isInterruptedOut(queue::take));
      stage = 2;
      Nodes.verdict("a wrong item after a stray unpark", queue.take()[0] != -1);
      Nodes.verdict("a blocker that stayed", LockSupport.getBlocker(Thread.currentThread()) != null);
    });
    Nodes.run(2, () -> {
      int[] item = {0};
      for (int round = 0; round < ROUNDS; round++) {
        item[0] = round;
        queue.put(item);
        returns.take();
      }
      awaitWaiting(consumer, 1);
      consumer.interrupt();
      awaitWaiting(consumer, 2);
      Nodes.until(() -> LockSupport.getBlocker(consumer) != null);
      LockSupport.unpark(consumer);
      queue.put(new int[] {-1});
    });
    consumer.join();
  }

  static final class Turnstile {
    private int turn;

    synchronized void pass(int own) throws InterruptedException {
      while (turn != own) {
        wait();
      }
      turn++;
      notifyAll();
    }
  }

  static void monitor() throws InterruptedException {
    stage = 0;
    Turnstile turnstile = new Turnstile();
    Thread waiter = Nodes.start(1, () -> {
      for (int round = 0; round < ROUNDS; round++) {
        turnstile.pass(2 * round);
      }
      Thread.currentThread().interrupt();
      Nodes.verdict("an interrupt that was lost before a wait", !isInterruptedOut(() -> turnstile.pass(-1)));
      stage = 1;
      Nodes.verdict("an interrupt that was lost in a wait", !isInterruptedOut(() -> turnstile.pass(-1)));
    });
    Nodes.run(2, () -> {
      for (int round = 0; round < ROUNDS; round++) {
        turnstile.pass(2 * round + 1);
      }
      awaitWaiting(waiter, 1);
      waiter.interrupt();
    });
    waiter.join();
  }

  // Two threads on a node arrive together, until one of them stays away.
  static void brokenBarrier() throws InterruptedException {
    stage = 0;
    CyclicBarrier barrier = new CyclicBarrier(3);
    Nodes.Action rounds = () -> {
      for (int round = 0; round < ROUNDS; round++) {
        barrier.await();
      }
    };
    Thread leaver = Nodes.start(1, rounds);
    Thread victim = Nodes.start(1, () -> {
      rounds.run();
      stage = 1;
      Nodes.verdict("an interrupt that was lost at a barrier", !isInterruptedOut(barrier::await));
    });
    Thread witness = Nodes.start(2, () -> {
      rounds.run();
      try {
        barrier.await();
        throw new AssertionError("the barrier has tripped");
      } catch (BrokenBarrierException expected) {
        stage = 2;
      }
    });
    Nodes.until(() -> barrier.getNumberWaiting() == 2 && stage == 1 && !leaver.isAlive());
    victim.interrupt();
    victim.join();
    witness.join();
    Nodes.verdict("a barrier that did not break", stage != 2 || !barrier.isBroken());
  }

  // A thread that has always awaited a latch at once must not be held in the countDown of one that stays closed.
  static void latches() throws InterruptedException {
    List<CountDownLatch> latches = Stream.generate(() -> new CountDownLatch(3)).limit(ROUNDS).toList();
    CountDownLatch closed = new CountDownLatch(4);
    int[][] written = new int[3][ROUNDS];
    Nodes.each(3, number -> {
      for (int round = 0; round < ROUNDS; round++) {
        written[number][round] = 1;
        latches.get(round).countDown();
        latches.get(round).await();
        if (written[(number + 1) % 3][round] != 1) {
          throw new AssertionError("a latch came without the write");
        }
      }
      Thread.currentThread().interrupt();
      closed.countDown();
      if (!Thread.interrupted() || closed.await(1, TimeUnit.MILLISECONDS)) {
        throw new AssertionError("countDown has taken an interrupt, or opened the latch");
      }
    });
    System.out.println(closed.getCount());
  }

  public static void main(String[] args) throws InterruptedException {
    queue(new ArrayBlockingQueue<>(1));
    queue(new LinkedBlockingQueue<>());
    queue(new SynchronousQueue<>());
    monitor();
    brokenBarrier();
    latches();
  }
}
