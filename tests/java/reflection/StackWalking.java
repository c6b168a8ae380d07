// StackWalker and caller-sensitive methods see the same frames, inlined or not, without reflection's and lambdas' own.
// allow-jit: deoptimized

import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.function.Supplier;

public class StackWalking {
  static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  static final class Callee {
    static Class<?> caller() {
      return WALKER.getCallerClass();
    }
    static Class<?> self() {
      return MethodHandles.lookup().lookupClass();
    }
  }
  static List<String> frames() {
    return WALKER.walk(stream
        -> stream
            .map(f
                -> f.getDeclaringClass().getSimpleName() + "." + f.getMethodName() + f.getDescriptor() + ":"
                    + f.getLineNumber() + "@" + f.getByteCodeIndex())
            .toList());
  }
  static long depth(int n) {
    return n == 0 ? WALKER.walk(stream -> stream.count()) : depth(n - 1);
  }
  static Throwable deep(int n) {
    return n == 0 ? new Throwable() : deep(n - 1);
  }
  static boolean callersAreRight() {
    return Callee.caller() == StackWalking.class && Callee.self() == Callee.class;
  }
  public static void main(String[] args) throws Throwable {
    Supplier<List<String>> lambda = () -> frames();
    System.out.println(lambda.get());
    System.out.println(StackWalking.class.getDeclaredMethod("frames").invoke(null));
    System.out.println(depth(300) + " " + deep(2000).getStackTrace().length);
    int right = 0;
    for (int i = 0; i < 5000; i++) {
      right += callersAreRight() ? 1 : 0;
    }
    System.out.println(right + " " + Arrays.toString(Thread.currentThread().getStackTrace()));
    try {
      Integer.parseInt("x");
    } catch (NumberFormatException e) {
      new RuntimeException("outer", e).printStackTrace(System.out);
    }
    try {
      new Object().notify();
    } catch (IllegalMonitorStateException e) {
      System.out.println(e.getStackTrace()[0]);
    }
  }
}
