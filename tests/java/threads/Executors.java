// Thread pools, futures, fork/join, parallel streams and timers deliver results, failures and cancellations.
// allow-jit: deoptimized

import static java.util.concurrent.Executors.*;

import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

public class Executors {
  static final class Fibonacci extends RecursiveTask<Integer> {
    private static final long serialVersionUID = 1;
    private final int n;
    Fibonacci(int n) {
      this.n = n;
    }
    @Override
    protected Integer compute() {
      if (n < 2) {
        return n;
      }
      Fibonacci left = new Fibonacci(n - 1);
      left.fork();
      return new Fibonacci(n - 2).compute() + left.join();
    }
  }
  public static void main(String[] args) throws Throwable {
    ExecutorService pool = newFixedThreadPool(3);
    long total = 0;
    for (Future<Integer> future :
        pool.invokeAll(IntStream.range(0, 500).<Callable<Integer>>mapToObj(i -> () -> i * i).toList())) {
      total += future.get();
    }
    System.out.println(total + " " + new ForkJoinPool(4).invoke(new Fibonacci(20)));
    Show.result("failure", () -> pool.submit(() -> 1 / args.length).get());
    Future<?> stuck = pool.submit(() -> new SynchronousQueue<>().take());
    Show.result("time-out", () -> stuck.get(1, TimeUnit.MILLISECONDS));
    stuck.cancel(true);
    Show.result("cancelled", stuck::get);
    System.out.println(CompletableFuture.supplyAsync(() -> 6, pool)
            .thenCombineAsync(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b)
            .thenApply(n -> "answer " + n)
            .join());
    Map<Integer, Long> sums = IntStream.range(0, 20000).parallel().boxed().collect(
        Collectors.groupingBy(i -> i % 3, TreeMap::new, Collectors.summingLong(i -> i)));
    System.out.println(sums);
    ScheduledExecutorService timer = newSingleThreadScheduledExecutor();
    CountDownLatch ticks = new CountDownLatch(3);
    timer.scheduleAtFixedRate(ticks::countDown, 1, 1, TimeUnit.MILLISECONDS);
    ticks.await();
    timer.shutdownNow();
    pool.shutdown();
    System.out.println(pool.awaitTermination(1, TimeUnit.DAYS));
  }
}
