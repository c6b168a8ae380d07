// Threads build, share and check trees while collections stop them at any point.
// options: -Xmx24m
// allow-jit: deoptimized
// stress-every: 5000

import java.util.concurrent.atomic.AtomicReferenceArray;

public class ThreadsAllocateTogether {
  record Tree(Tree left, Tree right, int[] payload) {
    static Tree build(int depth) {
      return depth == 0 ? new Tree(null, null, new int[60])
                        : new Tree(build(depth - 1), build(depth - 1), new int[] {depth});
    }
    int weigh() {
      return payload[0] + payload.length + (left == null ? 0 : left.weigh() + right.weigh());
    }
  }
  public static void main(String[] args) throws Throwable {
    AtomicReferenceArray<Tree> shared = new AtomicReferenceArray<>(8);
    for (int i = 0; i < 8; i++) {
      shared.set(i, Tree.build(7));
    }
    long[] totals = new long[6];
    Await.threads(totals.length, index -> {
      for (int i = 0; i < 300; i++) {
        totals[index] += shared.getAndSet((index + i) % 8, Tree.build(7)).weigh();
        if (i == index * 40) {
          System.gc();
        }
      }
    });
    System.out.println(java.util.Arrays.toString(totals));
  }
}
