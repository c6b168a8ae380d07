// The heap fills up again and again, by small objects, arrays and several threads; each time the program goes on.
// options: -Xmx16m
// allow-jit: deoptimized
// stress-every: 20000
public class OutOfMemoryIsCatchable {
  static final class Link {
    final Link next;
    long a, b, c, d, e, f, g, h;
    Link(Link next) {
      this.next = next;
    }
  }
  static Object sink;
  static int fill(int kind) {
    Link head = null;
    Object[] chain = null;
    int count = 0;
    try {
      for (;; count++) {
        if (kind == 0) {
          head = new Link(head);
        } else if (kind == 1) {
          chain = new Object[] {chain, new long[1000]};
        } else {
          chain = new Object[] {chain, new int[20][3000]};
        }
      }
    } catch (OutOfMemoryError e) {
      return count > 10 && (head != null || chain != null) ? 1 : 0;
    }
  }
  static int allocate(int length) {
    try {
      long[] array = new long[length];
      sink = array;
      return array.length;
    } catch (OutOfMemoryError e) {
      return -1;
    }
  }
  public static void main(String[] args) {
    int survived = 0;
    for (int i = 0; i < 9; i++) {
      survived += fill(i % 3);
    }
    System.out.println(survived);
    long total = 0;
    for (int i = 0; i < 6000; i++) {
      total += allocate(i % 1000 == 999 ? 1 << 28 : i % 10);
    }
    System.out.println(total + " " + allocate(Integer.MAX_VALUE) + " " + allocate(1 << 29));
    try {
      sink = new byte[1 << 30];
    } catch (OutOfMemoryError e) {
      System.out.println(e);
    }
    try {
      sink = new int[1 << 16][1 << 16];
    } catch (OutOfMemoryError e) {
      System.out.println(e);
    }
    StringBuilder text = new StringBuilder("x");
    try {
      for (;;) {
        text.append(text.toString());
      }
    } catch (OutOfMemoryError e) {
      text = null;
      System.out.println(e);
    }
  }
}
