// A random graph with cycles is rewired while garbage piles up; walking it gives the same answer as on any JVM.
// options: -Xmx32m
// allow-jit: deoptimized
// stress-every: 2000

import java.util.Random;

public class GraphSurvivesCollections {
  static final class Node {
    byte tag;
    Node left;
    long value;
    Object[] extra;
    Node right;
  }
  public static void main(String[] args) {
    Random random = new Random(7);
    Node[] nodes = new Node[3000];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = new Node();
      nodes[i].left = nodes[i];
      nodes[i].right = nodes[0];
    }
    Digest digest = new Digest();
    for (int step = 1; step <= 100000; step++) {
      Node fresh = new Node();
      fresh.tag = (byte) step;
      fresh.value = step;
      fresh.left = fresh;
      fresh.right = nodes[random.nextInt(nodes.length)];
      fresh.extra = new Object[] {new byte[step % 900], fresh.right.left};
      Node replaced = nodes[step % nodes.length];
      replaced.extra = null;
      replaced.right = replaced;
      replaced.left = replaced;
      nodes[step % nodes.length] = fresh;
      nodes[random.nextInt(nodes.length)].left = fresh;
      if (step % 20000 == 0) {
        for (Node node : nodes) {
          digest.add(node.left.right.value + node.right.left.tag);
          digest.add(((byte[]) node.extra[0]).length + ((Node) node.extra[1]).value);
        }
        digest.print("step " + step);
      }
    }
  }
}
