// Threads that share nothing build and drop small trees. Prints the best time for each to do the same work.
//
// Arguments: THREADS
public class Allocators {
  record Tree(Tree left, Tree right) {
    static Tree of(int depth) {
      return depth == 0 ? null : new Tree(of(depth - 1), of(depth - 1));
    }
  }
  static void work() {
    Tree[] recent = new Tree[16];
    for (int i = 0; i < 500_000; i++) {
      recent[i % recent.length] = Tree.of(6);
    }
  }
  public static void main(String[] args) throws InterruptedException {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < 10; round++) {
      Thread[] threads = new Thread[Integer.parseInt(args[0])];
      long start = System.nanoTime();
      for (int i = 0; i < threads.length; i++) {
        threads[i] = new Thread(Allocators::work);
        threads[i].start();
      }
      for (Thread thread : threads) {
        thread.join();
      }
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println("nanoseconds " + best);
  }
}
