// Litmus: threads that write neighbouring bytes do not undo each other's writes, and a racing reader never sees half of
// a long. The specification allows the latter for plain fields; stock java on x86-64 and Ferry both rule it out.

import support.Lockstep;
import support.Nodes;

public class Tearing {
  static final int THREADS = 4;
  static final int ROUNDS = 60;

  static final class Wide {
    long field;
    final long[] elements = new long[512];
  }
  static volatile int sequence;
  static volatile boolean sawTorn;

  static void neighbours() throws InterruptedException {
    byte[] bytes = new byte[THREADS];
    short[] shorts = new short[THREADS];
    Lockstep lockstep = new Lockstep(THREADS);
    Nodes.each(THREADS, own -> {
      for (int round = 0; round < ROUNDS; round++) {
        if (round % 4 == 0) {
          lockstep.meet();
        }
        bytes[own]++;
        shorts[own]++;
      }
    });
    boolean lost = false;
    for (int i = 0; i < THREADS; i++) {
      lost |= bytes[i] != ROUNDS || shorts[i] != ROUNDS;
    }
    Nodes.verdict("a write lost to its neighbour", lost);
  }

  static boolean isTorn(long value) {
    return value != 0 && value != -1;
  }

  /** Two readers share a node, so one reads while the other's fault refills the copy. */
  static void halves() throws InterruptedException {
    Wide wide = new Wide();
    Nodes.Action reader = () -> {
      for (boolean isLast = false; !isLast; Thread.yield()) {
        isLast = sequence == ROUNDS;
        boolean torn = isTorn(wide.field);
        for (long element : wide.elements) {
          torn |= isTorn(element);
        }
        if (torn) {
          sawTorn = true;
        }
      }
    };
    Thread[] readers = {Nodes.start(1, reader), Nodes.start(1, reader)};
    Nodes.run(2, () -> {
      for (int round = 1; round <= ROUNDS; round++) {
        wide.field = ~wide.field;
        for (int i = 0; i < wide.elements.length; i++) {
          wide.elements[i] = wide.field;
        }
        sequence = round;
        Thread.sleep(1);
      }
    });
    for (Thread thread : readers) {
      thread.join();
    }
    Nodes.verdict("half of a long", sawTorn);
  }

  public static void main(String[] args) throws InterruptedException {
    neighbours();
    halves();
  }
}
