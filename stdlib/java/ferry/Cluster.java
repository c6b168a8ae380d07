package ferry;

import java.util.function.ToIntFunction;

/** The nodes that a program runs on. Outside {@code vm cluster} there is one. */
public final class Cluster {
  static final int ANYWHERE = -1;
  private static volatile ToIntFunction<Thread> placement;

  /** Returns the node of the calling thread, counted from 0. The thread then stays on that node. */
  public static int node() {
    return 0;
  }

  /** Returns the number of nodes. */
  public static int size() {
    return 1;
  }

  /**
   * Starts the thread on that node, where it stays.
   *
   * @throws IllegalArgumentException if there is no such node
   */
  public static void start(Thread thread, int node) {
    placeNext(checked(node));
    try {
      thread.start();
    } finally {
      placeNext(ANYWHERE);
    }
  }

  /**
   * Lets a function choose the node of each thread that is started from now on; null gives the choice back to {@code
   * --thread-placement}. The function runs on node 0, while the starting thread waits. What it throws, and an {@link
   * IllegalArgumentException} for a node that does not exist, comes out of {@link Thread#start}.
   */
  public static void setPlacement(ToIntFunction<Thread> policy) {
    placement = policy;
  }

  /** The VM calls this. */
  private static int choose(Thread thread) {
    ToIntFunction<Thread> policy = placement;
    return policy == null ? ANYWHERE : checked(policy.applyAsInt(thread));
  }

  private static int checked(int node) {
    if (node < 0 || node >= size()) {
      throw new IllegalArgumentException(String.format("there is no node %d among %d", node, size()));
    }
    return node;
  }

  static void placeNext(int node) {
    // With one node there is nothing to choose.
  }

  private Cluster() {}
}
