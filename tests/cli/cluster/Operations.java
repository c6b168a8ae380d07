// Repeats one operation on an object that nodes share, so that its messages can be counted.
// Arguments: the operation, the number of rounds, and the threads on each node.

import ferry.Cluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;

public class Operations {
  interface Step {
    void run(int node, int round) throws Exception;
  }

  static final class Account {
    private long balance;

    synchronized long deposit(long amount) {
      balance += amount;
      return balance;
    }
  }

  static final class MonitorBarrier {
    private int waiting;
    private int generation;

    synchronized void await(int parties) throws InterruptedException {
      int own = generation;
      if (++waiting == parties) {
        waiting = 0;
        generation++;
        notifyAll();
      }
      while (generation == own) {
        wait();
      }
    }
  }

  static int rounds;
  static int threadsPerNode;

  static int parties() {
    return Cluster.size() * threadsPerNode;
  }

  static void everywhere(Step step) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    int count = rounds;
    for (int party = 0; party < parties(); party++) {
      int node = party % Cluster.size();
      Thread thread = new Thread(() -> {
        try {
          for (int round = 0; round < count; round++) {
            step.run(node, round);
          }
        } catch (Exception e) {
          e.printStackTrace();
          Runtime.getRuntime().halt(1);
        }
      });
      threads.add(thread);
      Cluster.start(thread, node);
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** On two nodes, which take turns. That costs four messages a round. */
  static void inTurns(Step step) throws InterruptedException {
    CyclicBarrier barrier = new CyclicBarrier(2);
    everywhere((node, round) -> {
      for (int turn = 0; turn < 2; turn++) {
        if (turn == node) {
          step.run(node, round);
        }
        barrier.await();
      }
    });
  }

  /** From the last node to the one before it, through a queue that node 0 has made. */
  static long pass(BlockingQueue<String> queue) throws InterruptedException {
    AtomicLong total = new AtomicLong();
    long[][] sums = new long[Cluster.size()][1];
    int last = rounds - 1;
    everywhere((node, round) -> {
      if (node == Cluster.size() - 1) {
        queue.put(Integer.toString(round));
      } else if (node == Cluster.size() - 2) {
        sums[node][0] += Integer.parseInt(queue.take());
        if (round == last) {
          total.set(sums[node][0]);
        }
      }
    });
    return total.get();
  }

  /** Each node writes its own row, and after the barrier reads the other's. */
  static long exchangeRows() throws InterruptedException {
    CyclicBarrier barrier = new CyclicBarrier(2);
    long[][][] rows = new long[2][2][64];
    everywhere((node, round) -> {
      rows[(round + 1) % 2][node][0] = rows[round % 2][1 - node][0] + 1;
      barrier.await();
    });
    return rows[rounds % 2][0][0];
  }

  /** Both nodes fight over the objects at first, and then node 1 has them to itself. */
  static long useAlone() throws InterruptedException {
    AtomicLong counter = new AtomicLong();
    ConcurrentHashMap<Integer, Integer> map = new ConcurrentHashMap<>();
    int alone = rounds;
    rounds = 200;
    inTurns((node, round) -> map.put((int) counter.incrementAndGet() % 10, 1));
    rounds = alone;
    everywhere((node, round) -> {
      int one = map.get(round % 10);
      if (node == 1) {
        counter.addAndGet(one);
      }
    });
    return counter.get();
  }

  static long run(String operation) throws InterruptedException {
    AtomicLong counter = new AtomicLong();
    switch (operation) {
      case "barrier" -> {
        CyclicBarrier barrier = new CyclicBarrier(parties());
        everywhere((node, round) -> barrier.await());
        return barrier.getNumberWaiting();
      }
      case "phaser" -> {
        Phaser phaser = new Phaser(parties());
        everywhere((node, round) -> phaser.arriveAndAwaitAdvance());
        return phaser.getPhase();
      }
      case "monitor" -> {
        MonitorBarrier barrier = new MonitorBarrier();
        everywhere((node, round) -> barrier.await(parties()));
        return barrier.generation;
      }
      case "latch" -> {
        CountDownLatch[] latches = new CountDownLatch[rounds];
        Arrays.setAll(latches, round -> new CountDownLatch(parties()));
        everywhere((node, round) -> {
          latches[round].countDown();
          latches[round].await();
        });
        return latches[rounds - 1].getCount();
      }
      case "increment" -> inTurns((node, round) -> counter.incrementAndGet());
      case "compare" -> {
        AtomicInteger value = new AtomicInteger();
        inTurns((node, round) -> value.compareAndSet(2 * round + node, 2 * round + node + 1));
        return value.get();
      }
      case "element" -> {
        AtomicLongArray values = new AtomicLongArray(4);
        inTurns((node, round) -> values.accumulateAndGet(1, 1, Long::sum));
        return values.get(1);
      }
      case "reference" -> {
        AtomicReference<Long> value = new AtomicReference<>(1000L);
        inTurns((node, round) -> value.accumulateAndGet(1L, Long::sum));
        return value.get() - 1000;
      }
      case "merge" -> {
        ConcurrentHashMap<String, Long> map = new ConcurrentHashMap<>();
        inTurns((node, round) -> map.merge(Integer.toString(round % 7), 1L, Long::sum));
        return map.values().stream().mapToLong(Long::longValue).sum();
      }
      case "synchronized" -> {
        Account account = new Account();
        inTurns((node, round) -> account.deposit(1));
        return account.deposit(0);
      }
      case "println" -> inTurns((node, round) -> System.out.println(2 * round + node));
      case "array-queue" -> counter.set(pass(new ArrayBlockingQueue<>(2)));
      case "linked-queue" -> counter.set(pass(new LinkedBlockingQueue<>(2)));
      case "long-queue" -> counter.set(pass(new ArrayBlockingQueue<>(1000)));
      case "rows" -> counter.set(exchangeRows());
      case "alone" -> counter.set(useAlone());
      default -> throw new IllegalArgumentException(operation);
    }
    return counter.get();
  }

  public static void main(String[] args) throws InterruptedException {
    rounds = Integer.parseInt(args[1]);
    threadsPerNode = Integer.parseInt(args[2]);
    System.out.println(run(args[0]));
  }
}
