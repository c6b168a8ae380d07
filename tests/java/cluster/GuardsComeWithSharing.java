// Code that was compiled while its classes were private must see them shared, even in a loop that is still running.

import support.Nodes;

public class GuardsComeWithSharing {
  static class Counter {
    long value;
  }
  static final class Tally extends Counter {}
  static final class Arrival {
    int weight;
  }
  static final class Mailbox {
    static volatile Arrival latest = new Arrival();
    static volatile boolean isSpinning;
  }
  static final class Totals {
    static long sum;
  }

  static long bump(Counter counter, short[] steps) {
    Totals.sum += steps[1]++;
    return counter.value += 3;
  }
  static long awaitWeight() {
    for (long spins = 0;; spins++) {
      int weight = Mailbox.latest.weight;
      if (weight != 0) {
        return weight;
      }
      if ((spins & 0xfff) == 0) {
        Mailbox.isSpinning = spins > 200_000;
        Thread.yield();
      }
    }
  }
  public static void main(String[] args) throws InterruptedException {
    Counter counter = new Tally();
    short[] steps = new short[4];
    for (int round = 0; round < 4; round++) {
      for (int i = 0; i < 20_000; i++) {
        bump(counter, steps);
      }
      // The first rounds only read, so writes need their guards before reads do.
      boolean writes = round > 1;
      long seen = Nodes.call(1, () -> writes ? bump(counter, steps) : counter.value + steps[1] + Totals.sum);
      System.out.println(seen + " " + bump(counter, steps) + " " + steps[1] + " " + Totals.sum);
    }

    Thread sender = Nodes.start(1, () -> {
      Nodes.until(() -> Mailbox.isSpinning);
      Arrival arrival = new Arrival();
      arrival.weight = 42;
      Mailbox.latest = arrival;
    });
    System.out.println(awaitWeight());
    sender.join();
  }
}
