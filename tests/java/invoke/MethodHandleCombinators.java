// Adapters are interpreted at first and later spun into classes; both give the same results.
// allow-jit: deoptimized

import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;

public class MethodHandleCombinators {
  static int subtract(int a, int b) {
    return a - b;
  }
  static int divide(int a, int b) {
    return a / b;
  }
  static boolean less(int a, int b) {
    return a < b;
  }
  static int cleanUp(Throwable thrown, int result) {
    return result + 1000;
  }
  public static void main(String[] args) throws Throwable {
    Class<?> self = MethodHandleCombinators.class;
    MethodType binary = methodType(int.class, int.class, int.class);
    MethodHandle subtract = lookup().findStatic(self, "subtract", binary);
    MethodHandle divide = lookup().findStatic(self, "divide", binary);
    MethodHandle less = lookup().findStatic(self, "less", binary.changeReturnType(boolean.class));
    MethodHandle negate = insertArguments(subtract, 0, 0);
    MethodHandle[] handles = {permuteArguments(subtract, binary, 1, 0), filterArguments(subtract, 1, negate),
        filterReturnValue(subtract, negate), foldArguments(dropArguments(subtract, 1, int.class), subtract),
        guardWithTest(less, subtract, dropArguments(constant(int.class, 9), 0, int.class, int.class)),
        catchException(divide, ArithmeticException.class, dropArguments(subtract, 0, ArithmeticException.class)),
        tryFinally(subtract, lookup().findStatic(self, "cleanUp", methodType(int.class, Throwable.class, int.class))),
        subtract.asSpreader(int[].class, 2).asCollector(int[].class, 2), exactInvoker(binary).bindTo(subtract),
        explicitCastArguments(
            explicitCastArguments(subtract, methodType(byte.class, double.class, long.class)), binary),
        dropArguments(countedLoop(identity(int.class), null, dropArguments(subtract, 2, int.class)), 0, int.class)};
    Digest digest = new Digest();
    for (int kind = 0; kind < handles.length; kind++) {
      for (int i = 0; i < 2500; i++) {
        digest.add((int) handles[kind].invokeExact(i % 300, i % 7));
      }
      digest.print("adapter " + kind);
    }
    System.out.println(
        MethodHandleProxies.asInterfaceInstance(java.util.function.IntBinaryOperator.class, subtract).applyAsInt(5, 3));
  }
}
