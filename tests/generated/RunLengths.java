// Unpacks data that is made of runs, literal stretches and copies of earlier output.
// map: RunLengths.decode

import java.util.Arrays;
import java.util.Random;

public class RunLengths {
  /** Each command is a kind, a length and an argument. Returns the number of bytes written. */
  static int decode(int[] commands, byte[] literals, byte[] out) {
    int end = 0;
    for (int at = 0; at < commands.length; at += 3) {
      int length = commands[at + 1];
      int argument = commands[at + 2];
      if (commands[at] == 0) {
        Arrays.fill(out, end, end + length, (byte) argument);
      } else if (commands[at] == 1) {
        System.arraycopy(literals, argument, out, end, length);
      } else {
        System.arraycopy(out, Math.max(0, end - argument), out, end, length);
      }
      end += length;
    }
    return end;
  }

  public static void main(String[] args) {
    Random random = new Random(40);
    for (int n : new int[] {400, 287}) {
      int[] commands = new int[3 * n];
      for (int at = 0; at < commands.length; at += 3) {
        commands[at] = random.nextInt(3);
        commands[at + 1] = random.nextInt(40);
        commands[at + 2] = random.nextInt(200);
      }
      byte[] literals = new byte[240];
      random.nextBytes(literals);
      byte[] out = new byte[40 * n];
      System.out.println(decode(commands, literals, out) + " " + Arrays.hashCode(out));
    }
  }
}
