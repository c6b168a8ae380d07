// Compiled arraycopy, string searches and BigInteger products, on arrays that another node has just written.

import java.math.BigInteger;
import support.Nodes;

public class IntrinsicsSeeRemoteWrites {
  static int[] small = new int[10];
  static int[] chunked = new int[5000];
  static String text;
  static BigInteger number;

  static long combine(int round) {
    System.arraycopy(small, 0, chunked, 1020, small.length);
    System.arraycopy(chunked, 4000, small, 5, 5);
    long found = text.indexOf('!') + 100L * text.indexOf("and " + round) + (text.equals(textOf(round)) ? 7 : 0);
    return found + number.multiply(number.add(BigInteger.ONE)).longValue() + number.pow(2).bitCount();
  }

  static String textOf(int round) {
    return "x".repeat(round).concat("! and ").concat(Integer.toString(round));
  }

  static void write(int round) {
    small[round % 5] = round;
    chunked[4000 + round % 5] = -round;
    text = textOf(round);
    number = BigInteger.valueOf(round + 3).pow(600);
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 12; i++) {
      int round = i;
      Nodes.run(round, () -> write(round));
      long result = Nodes.call(round + 1, () -> combine(round));
      System.out.println(result + " " + chunked[1020 + round % 5] + " " + small[5 + round % 5]);
    }
  }
}
