// A loader that nothing refers to goes, with its classes; each way of referring to one keeps it.
// options: -Xmx48m
// modes: off background blocking guard

import java.lang.invoke.*;
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;

public class ClassesAreUnloaded {
  static final String NAME = "ClassesAreUnloaded$Plugin";
  static final byte[] BYTES = BytesLoader.read(NAME);

  public static class Plugin implements IntUnaryOperator, Supplier<Throwable> {
    static final int[] TABLE = new int[25_000];
    final int step;
    public Plugin(int step) {
      this.step = TABLE[7] = step;
    }
    @Override
    public int applyAsInt(int value) {
      return value + step + TABLE[7];
    }
    @Override
    public Throwable get() {
      return new IllegalStateException();
    }
    public static void await(CountDownLatch inside, CountDownLatch leave) throws InterruptedException {
      inside.countDown();
      leave.await();
    }
  }

  interface Keeper {
    Object keep(Class<?> type) throws Throwable;
  }
  static Object kept;

  static Class<?> fresh() {
    return new BytesLoader().define(BYTES);
  }
  static Class<?> hidden() throws IllegalAccessException {
    return MethodHandles.lookup().defineHiddenClass(BYTES, false).lookupClass();
  }
  /** A handle that is called often gets a hidden class of its own, which refers to it. */
  static long callThroughHandle(int[] table) throws Throwable {
    MethodHandle length = MethodHandles.arrayLength(int[].class).bindTo(table);
    long total = 0;
    for (int call = 0; call < 140; call++) {
      total += (int) length.invokeExact();
    }
    return total;
  }
  static Object create(Class<?> type, int step) throws ReflectiveOperationException {
    return type.getConstructor(int.class).newInstance(step);
  }
  static boolean goes(Reference<?> loader, int collections) throws InterruptedException {
    for (; collections > 0 && loader.get() != null; collections--) {
      System.gc();
      Thread.sleep(5);
    }
    return loader.get() == null;
  }
  static Reference<?> keep(Keeper keeper) throws Throwable {
    Class<?> type = fresh();
    kept = keeper.keep(type);
    return new WeakReference<>(type.getClassLoader());
  }
  static void check(String label, Keeper keeper, Function<Object, Object> use) throws Throwable {
    Reference<?> loader = keep(keeper);
    System.out.print(label + ": " + goes(loader, 2) + " " + use.apply(kept));
    kept = null;
    System.out.println(" " + goes(loader, 1000));
  }
  static int sum(IntUnaryOperator operator, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
      total += operator.applyAsInt(i);
    }
    return total;
  }
  static Object sleepInside(Class<?> type) throws Exception {
    CountDownLatch inside = new CountDownLatch(1);
    CountDownLatch leave = new CountDownLatch(1);
    var method = new ArrayDeque<>(List.of(type.getMethod("await", CountDownLatch.class, CountDownLatch.class)));
    new Thread(new FutureTask<>(() -> method.pop().invoke(null, inside, leave))).start();
    inside.await();
    return leave;
  }

  public static void main(String[] args) throws Throwable {
    check("class", type -> type, type -> ((Class<?>) type).getName());
    check("instance", type -> create(type, 2), plugin -> sum((IntUnaryOperator) plugin, 50_000));
    check("array", type -> java.lang.reflect.Array.newInstance(type, 1, 1), array -> array.getClass().getName());
    check(
        "backtrace", type -> ((Supplier<?>) create(type, 1)).get(), thrown -> ((Throwable) thrown).getStackTrace()[0]);
    check("frame", ClassesAreUnloaded::sleepInside, leave -> {
      ((CountDownLatch) leave).countDown();
      return "left";
    });
    check("child loader", type -> {
      ClassLoader child = new ClassLoader(null) {
        Class<?> once = type;
        @Override
        protected Class<?> findClass(String name) {
          Class<?> found = once;
          once = null;
          return found;
        }
      };
      Class.forName(NAME, false, child);
      return child;
    }, child -> "recorded");

    Reference<?> hidden = new WeakReference<>((kept = create(hidden(), 3)).getClass());
    System.out.println("hidden: " + goes(hidden, 2) + " " + sum((IntUnaryOperator) kept, 10));
    kept = null;
    System.out.println("hidden: " + goes(hidden, 1000));

    // Between them their static tables are many times the heap, and the code that calls them is compiled meanwhile.
    long total = 0;
    for (int step = 0; step < 2500; step++) {
      total += sum((IntUnaryOperator) create(step % 2 == 0 ? fresh() : hidden(), step), step % 101 == 0 ? 60_000 : 50);
      total += callThroughHandle(new int[25_000]);
    }
    System.out.println(
        total + " " + (java.lang.management.ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > 2000));
  }
}
