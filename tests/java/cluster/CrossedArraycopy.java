// Litmus: two threads copy between the same two arrays in opposite directions. Each needs both arrays at once, so a VM
// that retries for both never ends. They use different halves, so there is no race.

import java.util.Arrays;
import support.Lockstep;
import support.Nodes;

public class CrossedArraycopy {
  static final int ROUNDS = 15;

  static void copyByLoop(long[] from, long[] to, int start, int count) {
    for (int i = start; i < start + count; i++) {
      to[i] = from[i];
    }
  }

  static void cross(String outcome, int half, boolean byLoop) throws InterruptedException {
    long[][] arrays = new long[2][2 * half];
    Lockstep lockstep = new Lockstep(2);
    Nodes.each(2, side -> {
      for (int round = 1; round <= ROUNDS; round++) {
        Arrays.fill(arrays[side], side * half, (side + 1) * half, 2 * round + side);
        lockstep.meet();
        if (byLoop) {
          copyByLoop(arrays[side], arrays[1 - side], side * half, half);
        } else {
          System.arraycopy(arrays[side], side * half, arrays[1 - side], side * half, half);
        }
      }
    });
    boolean wrong = false;
    for (int i = 0; i < 2 * half; i++) {
      wrong |= arrays[0][i] != 2 * ROUNDS + i / half || arrays[1][i] != arrays[0][i];
    }
    Nodes.verdict(outcome, wrong);
  }

  static void crossReferences() throws InterruptedException {
    int half = 300;
    Integer[][] arrays = new Integer[2][2 * half];
    Lockstep lockstep = new Lockstep(2);
    Nodes.each(2, side -> {
      for (int i = side * half; i < (side + 1) * half; i++) {
        arrays[side][i] = 1000 + i;
      }
      for (int round = 0; round < ROUNDS; round++) {
        lockstep.meet();
        System.arraycopy(arrays[side], side * half, arrays[1 - side], side * half, half);
      }
    });
    boolean wrong = false;
    for (int i = 0; i < 2 * half; i++) {
      wrong |= arrays[0][i] != 1000 + i || arrays[1][i] != arrays[0][i];
    }
    Nodes.verdict("a wrong reference", wrong);
  }

  public static void main(String[] args) throws InterruptedException {
    cross("a wrong element of a small array", 16, false);
    cross("a wrong element of a large array", 9000, false);
    cross("a wrong element after a loop", 3000, true);
    crossReferences();
  }
}
