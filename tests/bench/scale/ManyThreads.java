// COUNT threads are alive at once. In each of several phases they all allocate, take a common lock and meet.

import java.util.concurrent.Phaser;

public class ManyThreads {
  static final int PHASES = 10;
  static final int ARRAYS = 2000;
  static long total;

  static void work(int number, Phaser phaser) {
    int[][] recent = new int[16][];
    for (int phase = 0; phase < PHASES; phase++) {
      long sum = 0;
      for (int i = 0; i < ARRAYS; i++) {
        recent[i % recent.length] = new int[(number + i) % 32];
        sum += recent[i % recent.length].length;
      }
      synchronized (ManyThreads.class) {
        total += sum;
      }
      phaser.arriveAndAwaitAdvance();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Thread[] threads = new Thread[Integer.parseInt(args[0])];
    Phaser phaser = new Phaser(threads.length);
    for (int i = 0; i < threads.length; i++) {
      int number = i;
      threads[i] = new Thread(() -> work(number, phaser));
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    System.out.println(total);
  }
}
