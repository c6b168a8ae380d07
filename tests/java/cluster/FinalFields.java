// Litmus: an object that is published by a race shows what its final field reached when its constructor ended, even
// to a reader that had a copy of that array before it was filled.

import support.Lockstep;
import support.Nodes;

public class FinalFields {
  static final int ROUNDS = 30;

  static final class Frozen {
    final int round;
    final int[] values;
    Frozen(int round, int[] values) {
      this.round = round;
      values[1] = round;
      this.values = values;
    }
  }
  static final class Mailbox {
    Frozen racy;
    int attempts;
  }

  /** Whether any of the objects that it happened to see was incomplete. */
  static boolean read(int[][] arrays, Mailbox mailbox, Lockstep lockstep) throws InterruptedException {
    boolean sawStale = false;
    for (int round = 1; round <= ROUNDS; round++) {
      sawStale |= arrays[round][1] != 0;
      lockstep.meet();
      // Writing the mailbox fetches it with no acquire.
      for (int attempt = 0; attempt < 20; attempt++) {
        Frozen frozen = mailbox.racy;
        if (frozen != null) {
          sawStale |= frozen.round == 0 || frozen.values[1] != frozen.round;
        }
        mailbox.attempts++;
        if (frozen != null && frozen.round == round) {
          break;
        }
        Thread.sleep(1);
      }
    }
    return sawStale;
  }

  public static void main(String[] args) throws InterruptedException {
    int[][] arrays = new int[ROUNDS + 1][4];
    Mailbox mailbox = new Mailbox();
    Lockstep lockstep = new Lockstep(2);
    Nodes.Action writer = () -> {
      for (int round = 1; round <= ROUNDS; round++) {
        lockstep.meet();
        mailbox.racy = new Frozen(round, arrays[round]);
      }
    };
    Nodes.together(writer, () -> Nodes.verdict("a final field with stale contents", read(arrays, mailbox, lockstep)));
  }
}
