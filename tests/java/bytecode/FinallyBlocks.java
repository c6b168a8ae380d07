// Handlers are searched in table order, and finally runs on every way out, where it may replace the outcome.
public class FinallyBlocks {
  static final RuntimeException STATE = new IllegalStateException();
  static final Error ERROR = new AssertionError();
  static int path;
  static void maybeThrow(int kind) {
    if (kind == 1) {
      throw STATE;
    }
    if (kind == 2) {
      throw ERROR;
    }
  }
  @SuppressWarnings("finally")
  static long nested(int body, int handler, int cleanup) {
    long value = 1;
  outer:
    for (int i = 0; i < 3; i++) {
      try {
        try {
          value += 10;
          maybeThrow(body);
          if (body == 3) {
            continue outer;
          }
          if (body == 4) {
            break outer;
          }
          return value;
        } catch (IllegalArgumentException | IllegalStateException e) {
          value += 100;
          maybeThrow(handler);
        } finally {
          path = path * 3 + 1;
          value += 1000;
          maybeThrow(cleanup);
          if (cleanup == 3) {
            return -value;
          }
        }
      } catch (RuntimeException e) {
        value += 10000;
      } finally {
        path = path * 3 + 2;
      }
    }
    return value;
  }
  static final class Resource implements AutoCloseable {
    final String name;
    Resource(String name) {
      this.name = name;
    }
    @Override
    public void close() {
      throw new IllegalStateException("closing " + name);
    }
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 0; i < 6000; i++) {
      try {
        digest.add(nested(i % 5, i / 5 % 3, i / 15 % 4));
      } catch (AssertionError e) {
        digest.add(e == ERROR);
      }
      digest.add(path);
    }
    digest.print("paths");
    try (Resource a = new Resource("a"); Resource b = new Resource("b")) {
      throw new ArithmeticException(a.name + b.name);
    } catch (RuntimeException e) {
      System.out.println(e + " " + java.util.Arrays.toString(e.getSuppressed()));
    }
  }
}
