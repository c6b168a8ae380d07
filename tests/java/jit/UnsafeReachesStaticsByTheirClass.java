// Libraries, and Scala's lazy values, pass a class itself as the base of its static fields.
// allow-jit: deoptimized

import java.lang.reflect.Field;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

public class UnsafeReachesStaticsByTheirClass {
  static final Class<?> SELF = UnsafeReachesStaticsByTheirClass.class;
  static final Unsafe UNSAFE = findUnsafe();
  static long total;
  static int count;
  static Object latest = "none";
  long own;

  static Unsafe findUnsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException thrown) {
      throw new AssertionError(thrown);
    }
  }

  static void add(Object base, long offset, long amount) {
    UNSAFE.putLong(base, offset, UNSAFE.getLong(base, offset) + amount);
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    var instance = new UnsafeReachesStaticsByTheirClass();
    long own = UNSAFE.objectFieldOffset(SELF.getDeclaredField("own"));
    for (int round = 0; round < 5000; round++) {
      add(instance, own, round);
    }
    Field totalField = SELF.getDeclaredField("total");
    long totalOffset = UNSAFE.staticFieldOffset(totalField);
    long countOffset = UNSAFE.staticFieldOffset(SELF.getDeclaredField("count"));
    long latestOffset = UNSAFE.staticFieldOffset(SELF.getDeclaredField("latest"));
    for (int round = 0; round < 30_000; round++) {
      add(round % 2 == 0 ? SELF : UNSAFE.staticFieldBase(totalField), totalOffset, round);
      UNSAFE.getAndAddInt(SELF, countOffset, 2);
    }
    UNSAFE.compareAndSwapObject(SELF, latestOffset, "none", new StringBuilder("some"));
    System.gc();
    System.out.println(instance.own + " " + total + " " + totalField.getLong(null) + " " + count + " " + latest);

    long module = UNSAFE.objectFieldOffset(Class.class.getDeclaredField("module"));
    System.out.println(UNSAFE.getObject(String.class, module));
    Show.outcome("a Class without a class", () -> UNSAFE.allocateInstance(Class.class));
    var maker = ReflectionFactory.getReflectionFactory().newConstructorForSerialization(
        Class.class, Object.class.getConstructor());
    Show.outcome("the same for serialization", maker::newInstance);
  }
}
