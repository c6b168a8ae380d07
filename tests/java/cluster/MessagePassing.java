// Litmus: whoever gets a signal sees what was written before it, though it holds copies from the round before.

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerArray;
import support.Nodes;

public class MessagePassing {
  static final int ROUNDS = 25;
  static int plainStatic;
  static volatile int volatileStatic;
  static volatile boolean sawStale;

  static final class Data {
    int field;
    final long[] large = new long[20000];
    void write(int round) {
      field = round;
      large[0] = round;
      large[large.length - 1] = round;
      plainStatic = round;
    }
    void expect(int round) {
      if (field != round || large[0] != round || large[large.length - 1] != round || plainStatic != round) {
        sawStale = true;
      }
    }
  }
  interface Signal {
    void send(int round);
    void await(int round) throws InterruptedException;
  }
  static final class VolatileField implements Signal {
    private volatile int sent;
    public void send(int round) {
      sent = round;
    }
    public void await(int round) {
      while (sent < round) {
        Thread.yield();
      }
    }
  }
  static final class VolatileStatic implements Signal {
    public void send(int round) {
      volatileStatic = round;
    }
    public void await(int round) {
      while (volatileStatic < round) {
        Thread.yield();
      }
    }
  }
  static final class Monitor implements Signal {
    private int sent;
    public synchronized void send(int round) {
      sent = round;
      notifyAll();
    }
    public synchronized void await(int round) throws InterruptedException {
      while (sent < round) {
        wait();
      }
    }
  }
  static final class FencedElement implements Signal {
    private final AtomicIntegerArray sent = new AtomicIntegerArray(3);
    public void send(int round) {
      VarHandle.releaseFence();
      sent.setOpaque(1, round);
    }
    public void await(int round) {
      while (sent.getOpaque(1) < round) {
        Thread.yield();
      }
      VarHandle.acquireFence();
    }
  }

  static void write(Data data, Signal written, Signal read) throws InterruptedException {
    for (int round = 1; round <= ROUNDS; round++) {
      data.write(round);
      written.send(round);
      read.await(round);
    }
  }
  static void read(Data data, Signal written, Signal read) throws InterruptedException {
    for (int round = 1; round <= ROUNDS; round++) {
      written.await(round);
      data.expect(round);
      read.send(round);
    }
  }
  static void relay(Signal from, Signal to) throws InterruptedException {
    for (int round = 1; round <= ROUNDS; round++) {
      from.await(round);
      to.send(round);
    }
  }
  static void report(String how) {
    Nodes.verdict("a stale read after ".concat(how), sawStale);
    sawStale = false;
  }

  static void direct(String how, Signal written) throws InterruptedException {
    Data data = new Data();
    Signal read = new VolatileField();
    Nodes.together(() -> write(data, written, read), () -> read(data, written, read));
    report(how);
  }
  static void throughThirdNode() throws InterruptedException {
    Data data = new Data();
    Signal first = new Monitor();
    Signal second = new VolatileField();
    Signal read = new VolatileField();
    Nodes.together(() -> write(data, first, read), () -> relay(first, second), () -> read(data, second, read));
    report("a relay by a third node");
  }
  /** The reader's only acquire is on an object that just its own node uses. */
  static void throughNeighbour(String how, boolean byMonitor) throws InterruptedException {
    Data data = new Data();
    Signal written = new VolatileField();
    Signal read = new VolatileField();
    Nodes.together(() -> write(data, written, read), () -> {
      Signal local = byMonitor ? new Monitor() : new VolatileField();
      Thread reader = Nodes.start(2, () -> read(data, local, read));
      relay(written, local);
      reader.join();
    });
    report(how);
  }
  static void throughStartAndJoin() throws InterruptedException {
    Data data = new Data();
    for (int round = 0; round < 6; round++) {
      int before = 2 * round;
      data.write(before);
      Nodes.run(round + 1, () -> {
        data.expect(before);
        data.write(before + 1);
      });
      data.expect(before + 1);
    }
    report("start or join");
  }

  public static void main(String[] args) throws InterruptedException {
    direct("a volatile field", new VolatileField());
    direct("a volatile static", new VolatileStatic());
    direct("a monitor", new Monitor());
    direct("fences", new FencedElement());
    throughThirdNode();
    throughNeighbour("a relay by a node-local volatile", false);
    throughNeighbour("a relay by a node-local monitor", true);
    throughStartAndJoin();
  }
}
