// The programs of the command-line tests of vm cluster. The first argument names one.

import ferry.Cluster;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

public class Scenes {
  static final class Ledger {
    long total;
    final long[] entries = new long[100];
  }
  static final class Unshared {
    int value;
  }

  static Thread start(int node, Runnable body) {
    Thread thread = new Thread(body);
    Cluster.start(thread, node);
    return thread;
  }

  static void onEveryNode(Runnable body) throws InterruptedException {
    Thread[] threads = new Thread[Cluster.size()];
    Arrays.setAll(threads, node -> start(node, body));
    for (Thread thread : threads) {
      thread.join();
    }
  }

  static void await(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The nodes take turns at one object, under its monitor. */
  static void ledger(int rounds) throws InterruptedException {
    Ledger ledger = new Ledger();
    onEveryNode(() -> {
      for (int round = 0; round < rounds; round++) {
        synchronized (ledger) {
          while (ledger.total % Cluster.size() != Cluster.node()) {
            try {
              ledger.wait();
            } catch (InterruptedException e) {
              throw new IllegalStateException(e);
            }
          }
          ledger.entries[round % 100] += ++ledger.total;
          ledger.notifyAll();
        }
      }
    });
    System.out.println(ledger.total);
  }

  /** Nodes 1 and 2 take turns at a counter that node 0 never sees. */
  static void betweenWorkers(int rounds) throws InterruptedException {
    start(1, () -> {
      AtomicInteger counter = new AtomicInteger();
      start(2, () -> takeTurns(counter, 1, rounds));
      takeTurns(counter, 0, rounds);
    }).join();
  }

  static void takeTurns(AtomicInteger counter, int side, int rounds) {
    for (int turn = side; turn < 2 * rounds; turn += 2) {
      while (counter.get() != turn) {
        Thread.yield();
      }
      counter.set(turn + 1);
    }
  }

  static void unshared(int count) throws InterruptedException {
    onEveryNode(() -> {
      Unshared[] objects = new Unshared[count];
      for (int i = 0; i < count; i++) {
        objects[i] = new Unshared();
        synchronized (objects[i]) {
          objects[i].value = i;
        }
      }
    });
  }

  /** Draws until stdin ends. The pause lets the other node have a turn. */
  static void sharedRandom() throws Exception {
    Random random = new Random();
    for (int node = 0; node < Cluster.size(); node++) {
      Thread thread = new Thread(() -> {
        while (true) {
          random.nextInt(); // The hot line.
          Thread.yield();
        }
      });
      thread.setDaemon(true);
      Cluster.start(thread, node);
    }
    System.in.read();
  }

  static void mathRandom(int draws) throws InterruptedException {
    onEveryNode(() -> {
      for (int i = 0; i < draws; i++) {
        if (Math.random() >= 1) {
          throw new AssertionError();
        }
        Thread.yield();
      }
    });
  }

  /** Node 1 is kept busy while three more threads start. */
  static void crowd() throws InterruptedException {
    CountDownLatch end = new CountDownLatch(1);
    CountDownLatch started = new CountDownLatch(7);
    for (int i = 0; i < 4; i++) {
      start(1, () -> {
        started.countDown();
        await(end);
      });
    }
    int[] nodes = new int[3];
    for (int i = 0; i < nodes.length; i++) {
      int index = i;
      new Thread(() -> {
        nodes[index] = Cluster.node();
        started.countDown();
        await(end);
      }).start();
    }
    started.await();
    System.out.println(Arrays.toString(nodes));
    end.countDown();
  }

  static void linger() throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    CountDownLatch started = new CountDownLatch(Cluster.size());
    for (int node = 0; node < Cluster.size(); node++) {
      start(node, () -> {
        started.countDown();
        await(new CountDownLatch(1));
      });
    }
    started.await();
    start(1, () -> System.out.println("ready")).join();
  }

  public static void main(String[] args) throws Exception {
    int size = args.length > 1 ? Integer.parseInt(args[1]) : 0;
    switch (args[0]) {
      case "ledger" -> ledger(size);
      case "between-workers" -> betweenWorkers(size);
      case "unshared" -> unshared(size);
      case "shared-random" -> sharedRandom();
      case "math-random" -> mathRandom(size);
      case "crowd" -> crowd();
      case "linger" -> linger();
      case "no-such-node" -> start(size, () -> {});
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
