// Reflection, clone and matrices in compiled code still check access, ask who called, and refuse what they should.
// stress-every: 5000

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;

public class ReflectionIntrinsics {
  static class Sheep {
    long wool = 5;
    Object lamb = "lamb";

    Object copy() throws CloneNotSupportedException {
      return clone();
    }
  }
  static final class Dolly extends Sheep implements Cloneable {
    short age = 6;
  }
  static final class Other {
    static Class<?> who() {
      return MethodHandles.lookup().lookupClass();
    }
  }
  private static int secret() {
    return 11;
  }
  static Object call(Method method, Object receiver) throws ReflectiveOperationException {
    return method.invoke(receiver);
  }
  static String describe(Class<?> type, int length) {
    return type.getSuperclass() + " " + type.isInterface() + " " + type.getModifiers() + " "
        + Array.getLength(Array.newInstance(type, length));
  }
  static long[][] matrix(int rows, int columns) {
    return new long[rows][columns];
  }
  public static void main(String[] args) throws Exception {
    Method secret = ReflectionIntrinsics.class.getDeclaredMethod("secret");
    Class<?>[] types = {Dolly.class, Runnable.class, int.class, Object.class, String[].class};
    Digest digest = new Digest();
    for (int i = 0; i < 5000; i++) {
      Dolly copy = (Dolly) new Dolly().copy();
      digest.add((Integer) call(secret, null) + copy.wool + copy.age + copy.lamb.hashCode());
      digest.add(Other.who().getName() + describe(types[i % types.length], i % 3));
      long[][] matrix = matrix(2 + i % 3, i % 4);
      digest.add(matrix.length + matrix[1].length + (matrix[0] == matrix[1] ? 100 : 0));
    }
    digest.print("warm");
    Show.result("not accessible", () -> call(String.class.getDeclaredMethod("isLatin1"), "text"));
    Show.result("not cloneable", () -> new Sheep().copy());
    Show.result("first array", () -> describe(Other.class, 2));
    Show.result("void", () -> describe(void.class, 2));
    Show.result("negative", () -> describe(int.class, -1));
    Show.result("no rows", () -> matrix(0, -1));
    Show.result("large", () -> matrix(300, 300)[299].length);
  }
}
