// Programs whose threads should move, or should not. Each goes on until the cluster has had time to decide.

import ferry.Cluster;
import java.util.Timer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.IntConsumer;

public class Moves {
  static final Object lock = new Object();
  static int turn;
  static volatile long sink;

  static void takeTurns(int me, int rounds) {
    synchronized (lock) {
      for (int round = 0; round < rounds; round++) {
        while (turn % 2 != me) {
          try {
            lock.wait();
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          }
        }
        turn++;
        lock.notifyAll();
      }
    }
  }

  static void compute(long millis) {
    long value = 1;
    for (long end = System.nanoTime() + millis * 1_000_000; System.nanoTime() < end;) {
      for (int i = 0; i < 10_000; i++) {
        value = value * 31 + i;
      }
    }
    sink = value;
  }

  static void inPair(boolean isPlaced, IntConsumer body) throws InterruptedException {
    Thread[] pair = new Thread[2];
    for (int me = 0; me < 2; me++) {
      int number = me;
      pair[me] = new Thread(() -> body.accept(number));
      if (isPlaced) {
        Cluster.start(pair[me], me);
      } else {
        pair[me].start();
      }
    }
    for (Thread thread : pair) {
      thread.join();
    }
  }

  static void startPool(int threads) {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    ((ThreadPoolExecutor) pool).prestartAllCoreThreads();
    pool.shutdown();
  }

  public static void main(String[] arguments) throws InterruptedException {
    int count = Integer.parseInt(arguments[1]);
    switch (arguments[0]) {
      case "turns" -> inPair(false, me -> takeTurns(me, count));
      case "placed" -> inPair(true, me -> takeTurns(me, count));
      case "asked" ->
        inPair(false, me -> {
          int before = Cluster.node();
          takeTurns(me, count);
          if (Cluster.node() != before) {
            System.out.println("moved");
          }
        });
      case "pairs" -> {
        for (int pair = 0; pair < 10; pair++) {
          inPair(false, me -> takeTurns(me, count));
        }
      }
      case "phases" ->
        inPair(false, me -> {
          takeTurns(me, count);
          compute(1500);
        });
      case "timer" -> {
        Timer timer = new Timer(true);
        compute(300);
        startPool(count);
        timer.cancel();
      }
      default -> throw new IllegalArgumentException(arguments[0]);
    }
    System.out.println(turn);
  }
}
