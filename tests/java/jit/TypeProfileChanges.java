// A call site goes from one receiver to two, to many, to null; so do a cast and an array store.
// expect-jit: deoptimized
public class TypeProfileChanges {
  abstract static class Operation {
    abstract long apply(long x);
  }
  static final class Add extends Operation {
    @Override
    long apply(long x) {
      return x + 3;
    }
  }
  static final class Multiply extends Operation {
    @Override
    long apply(long x) {
      return x * 5;
    }
  }
  static final class Shift extends Operation {
    @Override
    long apply(long x) {
      return x >> 1;
    }
  }
  static final class Negate extends Operation {
    @Override
    long apply(long x) {
      return -x;
    }
  }
  static long step(Object operation, Object[] log, long x) {
    log[0] = operation;
    return ((Operation) operation).apply(x) ^ operation.getClass().getName().length();
  }
  public static void main(String[] args) {
    Object[] operations = {new Add(), new Multiply(), new Shift(), new Negate()};
    Object[][] logs = {new Object[1], new Operation[1]};
    long x = 1;
    for (int kinds = 1; kinds <= 4; kinds++) {
      for (int i = 0; i < 10000; i++) {
        x = step(operations[i % kinds], logs[kinds / 3], x);
      }
      System.out.println(kinds + " " + x);
    }
    Show.result("null", () -> step(null, logs[0], 1));
    Show.result("string", () -> step("text", logs[0], 1));
    Show.result("store", () -> step(operations[0], new Shift[1], 1));
  }
}
