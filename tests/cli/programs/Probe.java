import java.util.ArrayList;
import java.util.List;

/** Shows the effect of a command-line option. The first argument says what to do. */
final class Probe {
  static Object sink;
  static int depth;

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "echo" -> System.out.println(String.join("|", args));
      case "property" -> System.out.println(System.getProperty(args[1]));
      case "assertions" -> System.out.println(Class.forName(args[1]).desiredAssertionStatus());
      case "heap" -> System.out.println(mebibytesThatFit());
      case "capacity" -> System.out.println(Runtime.getRuntime().totalMemory() >> 20);
      case "stack" -> System.out.println(framesThatFit());
      case "allocate" -> allocate(Integer.parseInt(args[1]));
      case "sum" -> System.out.println(sum(Integer.parseInt(args[1])));
      case "collect" -> System.gc();
      case "exit" -> System.exit(3);
      case "halt" -> Runtime.getRuntime().halt(4);
      case "wait" -> {
        System.out.println("waiting");
        Thread.sleep(Long.MAX_VALUE);
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  static int mebibytesThatFit() {
    List<byte[]> held = new ArrayList<>();
    try {
      while (true) {
        held.add(new byte[1 << 20]);
      }
    } catch (OutOfMemoryError full) {
      int count = held.size();
      held.clear();
      return count;
    }
  }

  static int framesThatFit() {
    try {
      recurse();
    } catch (StackOverflowError full) {
      return depth;
    }
    return -1;
  }

  static void recurse() {
    depth++;
    recurse();
  }

  static void allocate(int count) {
    for (int i = 0; i < count; i++) {
      sink = new int[4];
    }
  }

  static long sum(int count) {
    int[] cells = new int[64];
    long total = 0;
    for (int i = 0; i < count; i++) {
      cells[i & 63] = i;
      total += cells[i & 63];
    }
    return total;
  }
}
