// Exceptions that are frequent from the start are compiled paths. A handler sees locals as they were at the throw.
// allow-jit: deoptimized
public class ExceptionsAsControlFlow {
  static class Signal extends Exception {
    private static final long serialVersionUID = 1;
    final int value;
    Signal(int value) {
      super(null, null, false, false);
      this.value = value;
    }
  }
  static final class Escape extends Signal {
    private static final long serialVersionUID = 1;
    Escape(int value) {
      super(value);
    }
  }
  static int descend(int depth, int i) throws Signal {
    if (depth == 0) {
      throw i % 3 == 0 ? new Escape(i) : new Signal(i);
    }
    try {
      return descend(depth - 1, i) + 1;
    } catch (Escape e) {
      if (depth < 3) {
        throw e;
      }
      return e.value;
    }
  }
  static long progress(int[] values, int i) {
    int step = 0;
    long wide = i;
    double real = 0.5;
    Object last = "start";
    try {
      step = 1;
      wide += values[i % 5];
      step = 2;
      real += 100 / (i % 7);
      last = values;
      step = 3;
      wide *= descend(i % 5, i);
      step = 4;
      last = null;
    } catch (ArrayIndexOutOfBoundsException | ArithmeticException e) {
      wide = -wide;
    } catch (Signal e) {
      wide += e.value;
    }
    return step * 1000 + wide + (long) real + (last == values ? 7 : 0);
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    int[] values = {1, 2, 3, 4};
    for (int i = 0; i < 12000; i++) {
      digest.add(progress(values, i));
    }
    digest.print("progress");
  }
}
