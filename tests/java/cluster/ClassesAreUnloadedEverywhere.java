// A loader stays while any one node refers to it, in whichever way, and then goes from all. Its ids are used again.
// options: -Xmx32m

import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import support.Nodes;

public class ClassesAreUnloadedEverywhere {
  static final byte[] BYTES = BytesLoader.read("ClassesAreUnloadedEverywhere$Plugin");
  static final int THREADS = 3;
  static final int CLASSES_PER_THREAD = 150;

  public static class Plugin implements IntUnaryOperator, Supplier<Throwable> {
    static final int[] TABLE = new int[50_000];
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
  }

  interface Keeper {
    Object keep(Class<?> type) throws Throwable;
  }
  static volatile Class<?> handedOver;
  static volatile IntUnaryOperator latest;

  static Class<?> fresh() {
    return new BytesLoader().define(BYTES);
  }
  static Class<?> hidden() throws IllegalAccessException {
    return MethodHandles.lookup().defineHiddenClass(BYTES, false).lookupClass();
  }
  static IntUnaryOperator create(Class<?> type, int step) throws ReflectiveOperationException {
    return (IntUnaryOperator) type.getConstructor(int.class).newInstance(step);
  }
  static int sum(IntUnaryOperator operator, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
      total += operator.applyAsInt(i);
    }
    return total;
  }
  static boolean goes(Reference<?> type, int collections) throws InterruptedException {
    for (; collections > 0 && !type.refersTo(null); collections--) {
      System.gc();
      Thread.sleep(5);
    }
    return type.refersTo(null);
  }
  static Reference<?> handOver(boolean isHidden) throws IllegalAccessException {
    return new WeakReference<>(handedOver = isHidden ? hidden() : fresh());
  }
  static Object takeOver(Keeper keeper) throws Throwable {
    Object kept = keeper.keep(handedOver);
    handedOver = null;
    return kept;
  }
  /** What keeps the class is a local variable on a worker, and no other node has ever seen it. */
  static void check(String label, boolean isHidden, Keeper keeper, Function<Object, Object> use) throws Throwable {
    Reference<?> type = handOver(isHidden);
    CountDownLatch taken = new CountDownLatch(1);
    CountDownLatch collected = new CountDownLatch(1);
    Thread holder = Nodes.start(1, () -> {
      Object kept = takeOver(keeper);
      taken.countDown();
      collected.await();
      System.out.print(use.apply(kept));
    });
    taken.await();
    System.out.print(label + ": " + goes(type, 2) + " ");
    collected.countDown();
    holder.join();
    System.out.println(" " + goes(type, 1000));
  }

  public static void main(String[] args) throws Throwable {
    for (boolean isHidden : new boolean[] {false, true}) {
      check("class", isHidden, type -> type, type -> ((Class<?>) type).getDeclaredFields().length);
      check("instance", isHidden, type -> create(type, 2), plugin -> sum((IntUnaryOperator) plugin, 50_000));
      check("array", isHidden,
          type -> java.lang.reflect.Array.newInstance(type, 1, 1), array -> ((Object[][]) array)[0].length);
    }
    check("backtrace", false,
        type -> ((Supplier<?>) create(type, 1)).get(), thrown -> ((Throwable) thrown).getStackTrace()[0]);

    // The static tables are many times a heap. Every node defines classes, and calls those of the others.
    long[] totals = new long[THREADS];
    latest = create(fresh(), 0);
    Nodes.each(THREADS, number -> {
      for (int step = 0; step < CLASSES_PER_THREAD; step++) {
        IntUnaryOperator other = latest;
        IntUnaryOperator own = latest = create(step % 2 == 0 ? fresh() : hidden(), step);
        totals[number] += sum(own, step % 41 == 0 ? 60_000 : 50) + other.applyAsInt(0) % 2;
      }
    });
    System.out.println(java.util.Arrays.toString(totals));
    Reference<?> last = new WeakReference<>(latest.getClass());
    latest = null;
    System.out.println(goes(last, 1000) + " "
        + (ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() > THREADS * CLASSES_PER_THREAD / 2));
  }
}
