// The Java body of tests/kernels/probe: `Probing LENGTH MODE...` makes one call for each mode, on a new list.

import java.util.Arrays;

public class Probing {
  static final int THROWS = 23;
  static final int WRITES_MORE = 24;

  static class Node {
    final int id;
    int value;
    double weight = 3;
    Node next;

    Node(int id, Node next) {
      this.id = id;
      this.value = id % 7;
      this.next = next;
    }
  }

  private final int bias = Integer.parseInt("100");
  private final int[] table = {0, 2};

  synchronized Object probe(int mode, Node node, int[] data, Node[] nodes) {
    Node reversed = null;
    while (node != null) {
      Node following = node.next;
      node.next = reversed;
      data[0] += node.value * table[1] + bias;
      node.weight /= 2;
      reversed = node;
      node = following;
    }
    nodes[0] = reversed;
    if (mode == THROWS) {
      throw new IllegalStateException("only in Java");
    }
    if (mode == WRITES_MORE) {
      reversed.next.value = -1;
    }
    return reversed;
  }

  /** Keeps the collector busy, so that objects move in the middle of calls. */
  static void churn() {
    Thread thread = new Thread(() -> {
      while (true) {
        System.gc();
        java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
      }
    });
    thread.setDaemon(true);
    thread.start();
  }

  public static void main(String[] args) {
    if (Boolean.getBoolean("churn")) {
      churn();
    }
    for (int i = 1; i < args.length; i++) {
      Node list = null;
      for (int id = Integer.parseInt(args[0]); id > 0; id--) {
        list = new Node(id, list);
      }
      int[] data = new int[3];
      Node[] nodes = new Node[2];
      try {
        Object head = new Probing().probe(Integer.parseInt(args[i]), list, data, nodes);
        long digest = 0;
        for (Node node = nodes[0]; node != null; node = node.next) {
          digest = 31 * digest + node.id + (long) (node.weight * 10);
        }
        System.out.println(Arrays.toString(data) + " " + digest + " " + (head == nodes[0]) + " " + nodes[1]);
      } catch (IllegalStateException e) {
        System.out.println(e);
      }
    }
  }
}
