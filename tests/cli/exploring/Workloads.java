// Small programs for `vm explore` to judge. The first argument names one.

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

public class Workloads {
  static final class Node {
    Node left;
    Node right;
    int key;
  }

  interface Shape {
    long area(int scale);
  }

  record Square(int side) implements Shape {
    public long area(int scale) {
      return (long) side * side * scale;
    }
  }

  record Triangle(int side) implements Shape {
    public long area(int scale) {
      return (long) side * side * scale / 2;
    }
  }

  record Line(int length) implements Shape {
    public long area(int scale) {
      return 0;
    }
  }

  static final int NODES = 20_000;
  static final Object LOCK = new Object();
  static Object kept;

  static long sumList(Node first) {
    long sum = 0;
    for (Node node = first; node != null; node = node.right) {
      sum += node.key;
    }
    return sum;
  }

  static int countFound(Node root, int[] keys) {
    int found = 0;
    for (int key : keys) {
      Node node = root;
      while (node != null && node.key != key) {
        node = key < node.key ? node.left : node.right;
      }
      found += node != null ? 1 : 0;
    }
    return found;
  }

  static Node tree(int from, int to) {
    if (from == to) {
      return null;
    }
    Node node = new Node();
    node.key = (from + to) / 2;
    node.left = tree(from, node.key);
    node.right = tree(node.key + 1, to);
    return node;
  }

  static int follow(int[] next, int steps) {
    int at = 0;
    for (int step = 0; step < steps; step++) {
      at = next[at];
    }
    return at;
  }

  /** Reads each byte of `in` three times, and writes each of `out` once. */
  static void smooth(int[] in, int[] out) {
    for (int i = 0; i < in.length; i++) {
      int sum = in[Math.max(i - 1, 0)] + in[i] + in[Math.min(i + 1, in.length - 1)];
      for (int round = 0; round < 8; round++) {
        sum = sum * 31 + (sum >>> 7);
      }
      out[i] = sum;
    }
  }

  static void allocates() {
    for (int i = 0; i < NODES; i++) {
      kept = new Node();
    }
  }

  static long locks() {
    long sum = 0;
    for (int i = 0; i < NODES; i++) {
      synchronized (LOCK) {
        sum += i;
      }
    }
    return sum;
  }

  static long dispatches(Shape[] shapes) {
    long sum = 0;
    for (int i = 0; i < NODES; i++) {
      sum += shapes[i % shapes.length].area(i);
    }
    return sum;
  }

  static long hasOneTarget(Shape shape) {
    long sum = 0;
    for (int i = 0; i < NODES; i++) {
      sum += shape.area(i);
    }
    return sum;
  }

  static synchronized long hasTwoTargets(Shape[] shapes) {
    long sum = 0;
    for (int i = 0; i < NODES; i++) {
      sum += shapes[i % shapes.length].area(i);
    }
    return sum;
  }

  static void prints() {
    System.out.println("printed");
  }

  static int checksum(byte[] block) {
    int sum = 0;
    for (byte value : block) {
      sum = sum * 31 + value;
    }
    return sum;
  }

  static long chase(String kind) {
    Random random = new Random(1);
    Node list = null;
    int[] cycle = new int[NODES];
    for (int i = 0; i < NODES; i++) {
      Node node = new Node();
      node.key = i;
      node.right = list;
      list = node;
      int other = i == 0 ? 0 : random.nextInt(i);
      cycle[i] = cycle[other];
      cycle[other] = i;
    }
    Node root = tree(0, NODES);
    long sum = 0;
    for (int round = 0; round < 200; round++) {
      sum += kind.equals("list") ? sumList(list) : kind.equals("tree") ? countFound(root, cycle) : follow(cycle, NODES);
    }
    return sum;
  }

  static long copy() throws IOException, InterruptedException {
    byte[] block = new byte[4096];
    long sum = 0;
    try (FileOutputStream out = new FileOutputStream("blocks")) {
      for (int i = 0; i < 200; i++) {
        sum += checksum(block);
        out.write(block);
        Thread.sleep(5); // A slow disk, on any machine.
      }
    }
    return sum;
  }

  static long smoothOften(int calls) {
    int[] in = new int[10_000];
    int[] out = new int[in.length];
    for (int call = 0; call < calls; call++) {
      smooth(in, out);
    }
    return out[0];
  }

  static int takeTurns() throws InterruptedException {
    Node counter = new Node();
    Thread[] threads = new Thread[2];
    for (int index = 0; index < threads.length; index++) {
      int own = index;
      threads[index] = new Thread(() -> {
        while (true) {
          synchronized (counter) {
            if (counter.key == 100) {
              return;
            }
            counter.key += counter.key % 2 == own ? 1 : 0;
          }
        }
      });
      threads[index].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    return counter.key;
  }

  /** Misbehaves in its second run, which it knows by a file. */
  static void second(String deed) throws IOException, InterruptedException {
    Path runs = Path.of("runs");
    String before = Files.exists(runs) ? Files.readString(runs) : "";
    Files.writeString(runs, before + "x");
    if (before.length() != 1) {
      return;
    }
    switch (deed) {
      case "fails" -> throw new IllegalStateException("planned");
      case "hangs" -> Thread.sleep(Long.MAX_VALUE);
      default -> System.out.println("surprise");
    }
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    switch (args[0]) {
      case "list", "tree", "cycle" -> System.out.println(chase(args[0]));
      case "copy" -> System.out.println(copy());
      case "smooth" -> System.out.println(smoothOften(Integer.parseInt(args[1])));
      case "turns" -> System.out.println(takeTurns());
      case "second" -> second(args[1]);
      case "echo" -> System.in.transferTo(System.out);
      case "obstacles" -> {
        allocates();
        locks();
        dispatches(new Shape[] {new Square(2), new Triangle(3), new Line(4)});
        hasTwoTargets(new Shape[] {new Square(2), new Triangle(3)});
        hasOneTarget(new Square(2));
        prints();
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
