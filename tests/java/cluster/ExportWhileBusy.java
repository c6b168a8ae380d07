// Litmus: an object becomes shared while a thread holds its monitor, or is in the middle of a loop that writes to it.

import ferry.Cluster;
import support.Nodes;

public class ExportWhileBusy {
  static final int ROUNDS = 6;
  static volatile boolean isTrying;
  static volatile boolean hasCopy;
  static volatile boolean isFinished;
  static volatile boolean sawForbidden;

  static final class Account {
    int balance;
  }

  static void whileLocked(boolean afterWaiting) throws InterruptedException {
    Account account = new Account();
    Thread rival;
    isTrying = false;
    synchronized (account) {
      if (afterWaiting) {
        account.wait(1);
      }
      synchronized (account) {
        account.balance = 1;
        rival = Nodes.start(Cluster.node() + 1, () -> {
          isTrying = true;
          synchronized (account) {
            sawForbidden |= account.balance != 2;
          }
        });
      }
      Nodes.until(() -> isTrying);
      Thread.sleep(5);
      account.balance = 2;
    }
    rival.join();
  }

  /** There is no acquire or call in here, so compiled code checks the array once for many stores. */
  static void count(int[] counters, int passes) {
    for (int pass = 0; pass < passes; pass++) {
      for (int i = 0; i < counters.length; i++) {
        counters[i]++;
      }
    }
  }

  static void midLoop() throws InterruptedException {
    int[] counters = new int[256];
    int[] expected = new int[1];
    hasCopy = false;
    isFinished = false;
    Thread writer = Nodes.start(Cluster.node(), () -> {
      int passes = 0;
      for (; !hasCopy; passes += 400) {
        count(counters, 400);
      }
      expected[0] = passes;
      isFinished = true;
    });
    Nodes.run(Cluster.node() + 1, () -> {
      Thread.sleep(2);
      int early = counters[0];
      hasCopy = true;
      Nodes.until(() -> isFinished);
      for (int counter : counters) {
        sawForbidden |= counter != expected[0] || counter < early;
      }
    });
    writer.join();
  }

  static void repeat(String outcome, Nodes.NumberedAction round) throws InterruptedException {
    for (int i = 0; i < ROUNDS; i++) {
      int number = i;
      Nodes.run(number / 2, () -> round.run(number));
    }
    Nodes.verdict(outcome, sawForbidden);
    sawForbidden = false;
  }

  public static void main(String[] args) throws InterruptedException {
    repeat("two threads in a monitor that was exported while held", round -> whileLocked(round % 2 == 1));
    repeat("a store lost after a copy left in mid-loop", round -> midLoop());
  }
}
