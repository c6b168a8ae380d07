// A permit given before park is kept, deadlines pass, and handing a turn back and forth never loses a wake-up.
// allow-jit: deoptimized

import java.util.concurrent.locks.LockSupport;

public class ParkAndUnpark {
  static volatile int turn;
  static void play(int side, Thread other) {
    for (int i = 0; i < 3000; i++) {
      while (turn % 2 != side) {
        LockSupport.park();
      }
      turn++;
      LockSupport.unpark(other);
    }
  }
  public static void main(String[] args) throws Throwable {
    Thread main = Thread.currentThread();
    LockSupport.unpark(main);
    LockSupport.park();
    LockSupport.parkNanos(1000);
    LockSupport.parkNanos(-1);
    LockSupport.parkUntil(1);
    LockSupport.parkUntil(System.currentTimeMillis() + 2);
    Thread partner = new Thread(() -> play(1, main));
    LockSupport.unpark(partner);
    partner.start();
    play(0, partner);
    partner.join();
    LockSupport.unpark(partner);
    System.out.println(turn);
    Thread parked = new Thread(() -> {
      while (turn != 0) {
        LockSupport.parkNanos("blocker", Long.MAX_VALUE);
      }
    });
    parked.start();
    Await.state(parked, Thread.State.TIMED_WAITING);
    System.gc();
    System.out.println(LockSupport.getBlocker(parked));
    turn = 0;
    LockSupport.unpark(parked);
    parked.join();
  }
}
