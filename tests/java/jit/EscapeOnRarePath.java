// Objects that could live in registers escape once in a while, with their cycles, sharing and latest field values.
// expect-jit: deoptimized
// stress-every: 1000
public class EscapeOnRarePath {
  static final class Node {
    byte tag;
    long weight;
    double ratio;
    Node next;
    Object payload;
  }
  static Node escaped;
  static long build(int i, int mode) {
    Node first = new Node();
    Node second = new Node();
    int[] shared = {i, 2, 3};
    first.next = second;
    second.next = first;
    first.payload = shared;
    second.payload = shared;
    first.tag = (byte) i;
    second.weight = i * 3L;
    second.ratio = i / 4.0;
    shared[1] = -i;
    if (mode == 1) {
      escaped = first;
      System.gc();
    }
    second.weight++;
    shared[2] = 99;
    Node chosen = i % 2 == 0 ? first : second;
    chosen.tag += 5;
    if (mode == 2) {
      escaped = chosen;
    }
    if (mode == 3) {
      return System.identityHashCode(first) == second.next.hashCode() ? 1 : 0;
    }
    return first.tag + second.weight + shared[1];
  }
  static long carried(int rounds, int leakAt) {
    Node current = new Node();
    for (int i = 0; i < rounds; i++) {
      Node next = new Node();
      next.weight = current.weight + i;
      if (i == leakAt) {
        next.next = current;
        escaped = next;
      }
      current = next;
    }
    return current.weight;
  }
  public static void main(String[] args) {
    for (int mode = 1; mode <= 3; mode++) {
      long total = 0;
      for (int i = 0; i < 8000; i++) {
        total += build(i, 0);
      }
      System.out.println(total + " " + build(200 + mode, mode));
      Node node = escaped;
      System.out.println(node.tag + " " + node.next.weight + " " + node.next.ratio + " " + (node.next.next == node)
          + " " + (node.payload == node.next.payload) + " " + java.util.Arrays.toString((int[]) node.payload));
    }
    System.out.println(carried(80000, 70000) + " " + escaped.weight + " " + escaped.next.weight);
  }
}
