// Many short-lived trees beside one that stays: allocation and collection.
// group: objects
public class BinaryTrees {
  static final class Node {
    final Node left;
    final Node right;
    Node(int depth) {
      left = depth == 0 ? null : new Node(depth - 1);
      right = depth == 0 ? null : new Node(depth - 1);
    }
    int count() {
      return left == null ? 1 : 1 + left.count() + right.count();
    }
  }
  static final Node LONG_LIVED = new Node(17);
  static long iterate(int trees) {
    long total = LONG_LIVED.left.left.left.left.count();
    for (int i = 0; i < trees; i++) {
      total += new Node(10 + i % 5).count();
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 250, BinaryTrees::iterate);
  }
}
