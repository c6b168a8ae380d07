// A trace taken on the hot path, with no deoptimisation to help, names inlined frames, constructors and callers.
// allow-jit: deoptimized
public class StackTraceInsideCompiledCode {
  interface Step {
    Throwable take(int depth);
  }
  static final class Holder {
    final Throwable origin;
    Holder() {
      origin = new Throwable();
    }
  }
  static final class Recursive implements Step {
    @Override
    public synchronized Throwable take(int depth) {
      if (depth == 0) {
        return new Holder().origin;
      }
      return depth % 2 == 0 ? take(depth - 1) : through(this, depth - 1);
    }
  }
  static Throwable through(Step step, int depth) {
    return step.take(depth);
  }
  public static void main(String[] args) {
    Step step = new Recursive();
    Digest digest = new Digest();
    for (int i = 0; i <= 6003; i++) {
      Throwable thrown = through(step, i % 4);
      if (i % 97 == 0) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
          digest.add(frame.toString());
        }
      }
      if (i == 6003) {
        Show.trace(thrown);
      }
    }
    digest.print("traces");
  }
}
