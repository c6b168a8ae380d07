// Validation that sometimes throws through a few frames, with and without stack traces.
// group: objects
public class Exceptions {
  static final class Rejected extends Exception {
    private static final long serialVersionUID = 1;
    Rejected(String reason) {
      super(reason, null, false, false);
    }
  }
  static int cleanups;
  static int validate(int value) throws Rejected {
    if (value % 101 == 0) {
      throw new IllegalArgumentException("bad value " + value);
    }
    if (value % 7 == 0) {
      throw new Rejected("multiple of seven");
    }
    return value / 3;
  }
  static int process(int value, int depth) throws Rejected {
    try {
      return depth == 0 ? validate(value) : process(value, depth - 1) + 1;
    } finally {
      cleanups++;
    }
  }
  static long iterate(int values) {
    long total = 0;
    cleanups = 0;
    for (int i = 0; i < values; i++) {
      try {
        total += process(i, i % 4);
      } catch (Rejected | IllegalArgumentException e) {
        total += e.getMessage().length();
      }
    }
    return total + cleanups;
  }
  public static void main(String[] args) {
    Harness.run(args, 1000000, Exceptions::iterate);
  }
}
