// Litmus: store buffering and independent reads of independent writes. Every thread has read both variables before it
// starts, so a write that does not take those copies back shows.

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerArray;
import support.Lockstep;
import support.Nodes;

public class SequentialConsistency {
  static final int ROUNDS = 40;

  interface Variable {
    int get();
    void set(int value);
  }
  static final class VolatileField implements Variable {
    private volatile int value;
    public int get() {
      return value;
    }
    public void set(int next) {
      value = next;
    }
  }
  static final class AtomicElement implements Variable {
    private final AtomicIntegerArray values = new AtomicIntegerArray(4);
    public int get() {
      return values.get(2);
    }
    public void set(int next) {
      values.set(2, next);
    }
  }
  static final class FencedField implements Variable {
    private int value;
    public int get() {
      return value;
    }
    public void set(int next) {
      value = next;
      VarHandle.fullFence();
    }
  }

  static void beginRound(Lockstep lockstep, Variable[] variables, int round) {
    lockstep.meet();
    if (variables[0].get() + variables[1].get() != 2 * round) {
      throw new AssertionError("a write of the last round was lost");
    }
    lockstep.meet();
  }

  static void storeBuffering(String kind, Variable... variables) throws InterruptedException {
    boolean[][] missedOther = new boolean[2][ROUNDS];
    Lockstep lockstep = new Lockstep(2);
    Nodes.each(2, side -> {
      for (int round = 0; round < ROUNDS; round++) {
        beginRound(lockstep, variables, round);
        variables[side].set(round + 1);
        missedOther[side][round] = variables[1 - side].get() == round;
      }
    });
    Nodes.verdict("each thread missed the other's write of ".concat(kind), bothInOneRound(missedOther));
  }

  static void independentReads(Variable... variables) throws InterruptedException {
    boolean[][] sawOwnFirst = new boolean[2][ROUNDS];
    Lockstep lockstep = new Lockstep(4);
    Nodes.each(4, thread -> {
      int side = thread % 2;
      for (int round = 0; round < ROUNDS; round++) {
        beginRound(lockstep, variables, round);
        if (thread < 2) {
          variables[side].set(round + 1);
          continue;
        }
        while (variables[side].get() == round) {
          Thread.yield();
        }
        sawOwnFirst[side][round] = variables[1 - side].get() == round;
      }
    });
    Nodes.verdict("two readers saw two writes in opposite orders", bothInOneRound(sawOwnFirst));
  }

  static boolean bothInOneRound(boolean[][] outcomes) {
    boolean seen = false;
    for (int round = 0; round < ROUNDS; round++) {
      seen |= outcomes[0][round] && outcomes[1][round];
    }
    return seen;
  }

  public static void main(String[] args) throws InterruptedException {
    storeBuffering("a volatile field", new VolatileField(), new VolatileField());
    storeBuffering("an atomic array", new AtomicElement(), new AtomicElement());
    storeBuffering("a field before a full fence", new FencedField(), new FencedField());
    independentReads(new VolatileField(), new VolatileField());
  }
}
