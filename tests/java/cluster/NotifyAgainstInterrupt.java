// Litmus (JLS 17.2.4): one of two waiters is interrupted while one is notified. If the first ends by the interrupt, the
// notification goes to the second; if it returns normally, its interrupt is still pending.

import support.Lockstep;
import support.Nodes;

public class NotifyAgainstInterrupt {
  static final int ROUNDS = 12;

  static final class Room {
    int waiters;
    boolean firstWasNotified;
    volatile boolean wasInterrupted;
  }

  static void waitFirst(Room room) {
    synchronized (room) {
      room.waiters++;
      try {
        room.wait();
        room.firstWasNotified = true;
      } catch (InterruptedException e) {
        return;
      }
    }
    Nodes.until(() -> room.wasInterrupted);
    if (!Thread.interrupted()) {
      throw new AssertionError("the interrupt was lost");
    }
  }

  static void waitSecond(Room room) throws InterruptedException {
    synchronized (room) {
      room.waiters++;
      room.wait();
    }
  }

  static void awaitWaiters(Room room, int count) {
    Nodes.until(() -> {
      synchronized (room) {
        return room.waiters == count;
  }
});
}

static boolean losesNotification(int round) throws InterruptedException {
  Room room = new Room();
  Thread first = Nodes.start(round, () -> waitFirst(room));
  awaitWaiters(room, 1);
  Thread second = Nodes.start(round + 1, () -> waitSecond(room));
  awaitWaiters(room, 2);
  Lockstep lockstep = new Lockstep(2);
  Nodes.each(2, side -> {
    lockstep.meet();
    if (side == round % 2) {
      first.interrupt();
      room.wasInterrupted = true;
    } else {
      synchronized (room) {
        room.notify();
      }
    }
  });
  first.join();
  if (!room.firstWasNotified) {
    second.join(30_000);
  }
  boolean lost = !room.firstWasNotified && second.isAlive();
  synchronized (room) {
    room.notifyAll();
  }
  second.join();
  return lost;
}

public static void main(String[] args) throws InterruptedException {
  boolean lost = false;
  for (int round = 0; round < ROUNDS && !lost; round++) {
    lost = losesNotification(round);
  }
  Nodes.verdict("a notification lost to an interrupt", lost);
}
}
