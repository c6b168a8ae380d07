// Contended, recursive and static monitors lose no update, while the objects that they belong to move.
// allow-jit: deoptimized
// cluster-options: -Drounds=600
public class MonitorsExclude {
  static final int ROUNDS = Integer.getInteger("rounds", 30000);
  static long staticCount;
  long count;
  synchronized void add(int depth) {
    if (depth == 0) {
      count++;
    } else {
      add(depth - 1);
    }
  }
  static synchronized void addStatic() {
    staticCount++;
  }
  synchronized void fail() {
    count++;
    throw FAILURE;
  }
  static final RuntimeException FAILURE = new IllegalStateException();
  static int holdMany(int depth) {
    Object lock = new Object();
    synchronized (lock) {
      return (depth == 0 ? 0 : holdMany(depth - 1)) + (Thread.holdsLock(lock) ? 1 : 0);
    }
  }
  public static void main(String[] args) throws Throwable {
    MonitorsExclude shared = new MonitorsExclude();
    int[][] cells = new int[16][1];
    Await.threads(4, index -> {
      for (int i = 0; i < ROUNDS; i++) {
        shared.add(i % 3);
        addStatic();
        synchronized (cells[i % 16]) {
          int seen = cells[i % 16][0];
          if (i % 1000 == 0) {
            Thread.yield();
          }
          if (i == ROUNDS / 6 * index) {
            cells[i % 16].hashCode();
            System.gc();
          }
          cells[i % 16][0] = seen + 1;
        }
        if (i % 100 == 0) {
          try {
            shared.fail();
          } catch (IllegalStateException e) {
            addStatic();
          }
        }
      }
    });
    shared.add(1500);
    System.out.println(shared.count + " " + staticCount + " " + java.util.Arrays.deepToString(cells) + " "
        + holdMany(1000) + " " + Thread.holdsLock(shared));
  }
}
