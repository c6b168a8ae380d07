// Executors and CompletableFuture, whose threads the VM spreads over the nodes.

import java.util.*;
import java.util.concurrent.*;
import support.Nodes;

public class PoolsAndFutures {
  static void fixedPool(ExecutorService pool) throws Exception {
    List<Callable<Long>> tasks = new ArrayList<>();
    for (long i = 1; i <= 30; i++) {
      long number = i;
      tasks.add(() -> number * number);
    }
    long sum = 0;
    for (Future<Long> square : pool.invokeAll(tasks)) {
      sum += square.get();
    }
    System.out.println(sum);
    Show.result("a failing task", () -> pool.submit(() -> Integer.parseInt("x")).get());

    CountDownLatch started = new CountDownLatch(1);
    CountDownLatch interrupted = new CountDownLatch(1);
    Future<?> endless = pool.submit(() -> {
      try {
        started.countDown();
        Thread.sleep(Long.MAX_VALUE);
      } catch (InterruptedException e) {
        interrupted.countDown();
      }
    });
    started.await();
    System.out.println(endless.cancel(true));
    interrupted.await();
  }

  static void futures(ExecutorService pool) throws InterruptedException {
    CompletableFuture<Integer> seed = new CompletableFuture<>();
    CompletableFuture<Integer> chain = seed;
    for (int i = 0; i < 10; i++) {
      chain = chain.thenApplyAsync(value -> value * 3 + 1, pool);
    }
    CompletableFuture<String> recovered =
        seed.thenApplyAsync(value -> Integer.toString(1 / (value - 7))).exceptionally(Show::names);
    Nodes.run(1, () -> seed.complete(7));
    System.out.println(chain.thenCombineAsync(recovered, List::of, pool).join());
  }

  /** Deadlines are made from one node's clock, and compared with another's. */
  static void scheduled() throws Exception {
    ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);
    long start = System.nanoTime();
    Future<Long> firing = Nodes.call(1, () -> timer.schedule(System::nanoTime, 30, TimeUnit.MILLISECONDS));
    long firedAt = firing.get();
    Nodes.verdict("a task that ran early", firedAt - start < 30_000_000);
    Nodes.verdict("time that ran backwards", System.nanoTime() < firedAt);
    timer.shutdown();
  }

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    fixedPool(pool);
    futures(pool);
    pool.shutdown();
    System.out.println(pool.awaitTermination(100, TimeUnit.SECONDS));
    scheduled();
  }
}
