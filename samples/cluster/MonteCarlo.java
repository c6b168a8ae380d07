// Prices an Asian call option by simulating paths of its stock on a thread pool. Each batch of paths has a generator of
// its own, so the threads share only the queue, and the price does not depend on who computes what.
//
// Arguments: [BATCHES [THREADS]]

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class MonteCarlo {
  static final int PATHS_PER_BATCH = 25_000;
  static final int STEPS = 64;
  static final double RATE = 0.03;
  static final double VOLATILITY = 0.2;
  static final double SPOT = 100;
  static final double STRIKE = 105;

  static double payoff(SplittableRandom random) {
    double drift = (RATE - VOLATILITY * VOLATILITY / 2) / STEPS;
    double spread = VOLATILITY / Math.sqrt(STEPS);
    double price = SPOT;
    double sum = 0;
    for (int step = 0; step < STEPS; step++) {
      double normal = Math.sqrt(-2 * Math.log(1 - random.nextDouble())) * Math.cos(2 * Math.PI * random.nextDouble());
      price *= Math.exp(drift + spread * normal);
      sum += price;
    }
    return Math.max(sum / STEPS - STRIKE, 0);
  }

  static double meanPayoff(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double sum = 0;
    for (int path = 0; path < PATHS_PER_BATCH; path++) {
      sum += payoff(random);
    }
    return sum / PATHS_PER_BATCH;
  }

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    int batches = Sizes.argument(args, 0, "BATCHES", 100);
    ExecutorService pool =
        Executors.newFixedThreadPool(Sizes.argument(args, 1, "THREADS", Runtime.getRuntime().availableProcessors()));
    List<Future<Double>> means = new ArrayList<>();
    for (int batch = 0; batch < batches; batch++) {
      long seed = batch;
      means.add(pool.submit(() -> meanPayoff(seed)));
    }
    pool.shutdown();
    double sum = 0;
    for (Future<Double> mean : means) {
      sum += mean.get();
    }
    System.out.printf(
        Locale.ROOT, "%d paths, price %.4f%n", (long) batches * PATHS_PER_BATCH, Math.exp(-RATE) * sum / batches);
  }
}
