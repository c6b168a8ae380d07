// Litmus: an unpark or an interrupt is never lost, even when it is sent from a third node just after the start.
// A lost one leaves its thread parked, and the test runs into its time limit.

import java.util.concurrent.locks.LockSupport;
import support.Nodes;

public class LostUnpark {
  static final int ROUNDS = 100;
  static final int STARTS = 12;
  static volatile int turn;
  static volatile Thread fresh;
  static volatile int released;

  static void pingPong() throws InterruptedException {
    Thread[] players = new Thread[2];
    turn = -1;
    for (int i = 0; i < 2; i++) {
      int side = i;
      players[side] = Nodes.start(side + 1, () -> {
        for (int own = side; own < ROUNDS; own += 2) {
          while (turn != own) {
            LockSupport.park();
          }
          turn = own + 1;
          LockSupport.unpark(players[1 - side]);
        }
      });
    }
    turn = 0;
    LockSupport.unpark(players[0]);
    players[0].join();
    players[1].join();
    Nodes.verdict("a turn that was skipped", turn != ROUNDS);
  }

  static void justAfterStart() throws InterruptedException {
    Thread waker = Nodes.start(2, () -> {
      for (int round = 1; round <= STARTS; round++) {
        Nodes.until(() -> fresh != null);
        Thread target = fresh;
        fresh = null;
        if (round % 2 == 0) {
          target.interrupt();
        } else {
          released = round;
          LockSupport.unpark(target);
        }
      }
    });
    boolean[] wasInterrupted = new boolean[STARTS + 1];
    boolean wrong = false;
    for (int i = 1; i <= STARTS; i++) {
      int round = i;
      Thread sleeper = Nodes.start(1 + round / 2, () -> {
        while (released != round && !Thread.currentThread().isInterrupted()) {
          LockSupport.park();
        }
        wasInterrupted[round] = Thread.interrupted();
      });
      fresh = sleeper;
      sleeper.join();
      wrong |= wasInterrupted[round] != (round % 2 == 0);
    }
    waker.join();
    Nodes.verdict("a thread woken in the wrong way", wrong);
  }

  public static void main(String[] args) throws InterruptedException {
    pingPong();
    justAfterStart();
  }
}
