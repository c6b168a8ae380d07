// A thread that moves leaves its monitors locked on a node where no frame refers to them any more. They stay locked
// through a collection, while other nodes queue for them. It says most with forced migration.

import support.Nodes;

public class MonitorsLeftBehind {
  static final int THREADS = 3;
  static final int ROUNDS = 12;

  static int spin(int seed) {
    for (int i = 0; i < 2000; i++) {
      seed = seed * 31 + i;
    }
    return seed & 1;
  }

  public static void main(String[] arguments) throws InterruptedException {
    int[][] counters = new int[ROUNDS][1];
    Nodes.each(THREADS, me -> {
      for (int[] counter : counters) {
        synchronized (counter) {
          int seen = counter[0];
          Thread.sleep(1);
          seen += spin(me) + 1;
          System.gc();
          counter[0] = seen;
        }
      }
    });
    System.out.println(java.util.Arrays.deepToString(counters));
  }
}
