// JEP 358: the message names the access and the expression that was null, whichever tier threw.
// allow-jit: deoptimized
// stress-every: 20000

import java.util.*;
import java.util.function.*;

public class NullPointerMessages {
  static class Node {
    static Node head;
    Node next;
    Node[] children;
    long wide;
    int index;
    Node self(String text, Object[] objects, StringBuilder builder, long wide, List<?> list) {
      return next;
    }
  }
  static final int KINDS = 26;

  static Node pass(Node node) {
    return node;
  }
  static Object access(int kind, Node node, long wide, int[][] grid, byte[] bytes, String text) {
    Node local = node;
    switch (kind) {
      case 0:
        return node.next;
      case 1:
        return local.wide = wide;
      case 2:
        return Node.head.index;
      case 3:
        return Node.head.next.next.next.next.next.next.next.index;
      case 4:
        return grid[0][0];
      case 5:
        return grid[kind - 5][0] = 300;
      case 6:
        return bytes.length;
      case 7:
        return bytes[0]++;
      case 8:
        return text.isEmpty();
      case 9:
        return pass(node).index;
      case 10:
        return Node.head.self(text, grid, null, wide, null).index;
      case 11:
        return node.self(text, grid, null, wide, null);
      case 12:
        return ((Node) (Object) node).index;
      case 13:
        return (kind > 0 ? node : local).index;
      case 14:
        return Node.head.children[Node.head.index].index;
      case 15:
        return pass(Node.head).children[0].children[0];
      case 16:
        synchronized (node) {
          return null;
        }
      case 17:
        return ((CharSequence) text).length();
      case 18:
        return node.wide += 2;
      case 19:
        return ((Function<String, Integer>) String::length).apply(text);
      case 20:
        return Objects.requireNonNull(node);
      case 21:
        return (int) Collections.singletonMap(1, text == null ? null : 1).get(1);
      case 22:
        return String.valueOf(text == null ? null : text.toCharArray());
      case 23:
        System.arraycopy(bytes, 0, bytes, 0, 0);
        return null;
      case 24:
        return Arrays.asList(text).get(0).hashCode();
      default:
        if (text == null) {
          throw null;
        }
        return null;
    }
  }
  static int reassigned(String text) {
    text = text == null ? null : text.trim();
    return text.length();
  }
  int[] counts;
  int own() {
    return counts[0];
  }

  static Node ring() {
    Node node = new Node();
    node.next = node;
    node.children = new Node[] {node};
    return node;
  }
  static void show(String label, Supplier<Object> action) {
    try {
      action.get();
    } catch (NullPointerException e) {
      System.out.println(label + ": " + e.getMessage());
    }
  }
  static void showAll() {
    Node chain = new Node();
    chain.children = new Node[1];
    for (int length = 0; length < 7; length++) {
      Node longer = new Node();
      longer.next = chain;
      for (Node head : new Node[] {null, chain}) {
        Node.head = head;
        for (int kind = 0; kind < KINDS; kind++) {
          int chosen = kind;
          if (length == 0 || kind == 3) {
            show("kind " + kind, () -> access(chosen, null, 1, head == null ? null : new int[1][], null, null));
          }
        }
      }
      chain = longer;
    }
  }

  public static void main(String[] args) {
    showAll();
    show("reassigned", () -> reassigned(null));
    show("this", () -> new NullPointerMessages().own());
    show("explicit", () -> { throw new NullPointerException(); });
    Node.head = ring();
    for (int call = 0; call < 6000; call++) {
      access(call % KINDS, Node.head, 1, new int[1][1], new byte[1], "text");
    }
    showAll();
    Set<String> messages = new TreeSet<>();
    for (int call = 0; call < 6000; call++) {
      try {
        reassigned(call % 3 == 0 ? null : "text");
      } catch (NullPointerException e) {
        messages.add(String.valueOf(e.getMessage()));
      }
    }
    System.out.println(messages);
  }
}
