// Looks up many keys in a binary search tree.
// map: TreeSearch.sumOfValues

import java.util.Random;

public class TreeSearch {
  static class Node {
    final int key;
    final int value;
    Node left, right;

    Node(int key, int value) {
      this.key = key;
      this.value = value;
    }
  }

  private Node root;

  static Node insert(Node node, int key, int value) {
    if (node == null) {
      return new Node(key, value);
    }
    if (key < node.key) {
      node.left = insert(node.left, key, value);
    } else if (key > node.key) {
      node.right = insert(node.right, key, value);
    }
    return node;
  }

  Node find(int key) {
    Node node = root;
    while (node != null && node.key != key) {
      node = key < node.key ? node.left : node.right;
    }
    return node;
  }

  long sumOfValues(int[] keys) {
    long sum = 0;
    for (int key : keys) {
      Node node = find(key);
      if (node != null) {
        sum += node.value;
      }
    }
    return sum;
  }

  public static void main(String[] args) {
    Random random = new Random(29);
    for (int n : new int[] {600, 511}) {
      TreeSearch tree = new TreeSearch();
      for (int i = 0; i < n; i++) {
        tree.root = insert(tree.root, random.nextInt(2 * n), random.nextInt());
      }
      System.out.println(tree.sumOfValues(random.ints(n, 0, 2 * n).toArray()));
    }
  }
}
