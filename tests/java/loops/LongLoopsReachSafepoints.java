// Loops without calls, counted or endless, let another thread collect, and go on with their arrays moved.
// expect-jit: osr
// allow-jit: deoptimized
public class LongLoopsReachSafepoints {
  static volatile boolean stop;
  static volatile int laps;
  static void count(int[] cells) {
    while (!stop) {
      for (int i = 0; i < cells.length; i++) {
        cells[i]++;
      }
      laps++;
    }
  }
  static void forever() {
    for (;;) {
    }
  }
  static void nearlyForever(long[] cell) {
    for (int i = 0; i < Integer.MAX_VALUE; i++) {
      for (int j = 0; j < Integer.MAX_VALUE; j++) {
        cell[0] = cell[0] * 31 + j;
      }
    }
  }
  public static void main(String[] args) throws Throwable {
    int[] cells = new int[5000];
    Thread counter = new Thread(() -> count(cells));
    for (Thread thread : new Thread[] {
             counter, new Thread(LongLoopsReachSafepoints::forever), new Thread(() -> nearlyForever(new long[1]))}) {
      thread.setDaemon(true);
      thread.start();
    }
    for (int i = 0; i < 10; i++) {
      int seen = laps;
      while (laps < seen + 20) {
        Thread.sleep(1);
      }
      System.gc();
    }
    stop = true;
    counter.join();
    int wrong = 0;
    for (int cell : cells) {
      wrong += cell == laps ? 0 : 1;
    }
    System.out.println("cells that lost an update: " + wrong);
  }
}
