// One name in two loaders is two classes, with their own statics, array classes and run-time packages.
// allow-jit: deoptimized

import java.lang.reflect.Array;
import java.util.function.IntSupplier;

public class LoadersAreNamespaces {
  public static class Counter implements IntSupplier {
    static int count;
    public Counter() {}
    @Override
    public int getAsInt() {
      return ++count;
    }
  }
  public static class Neighbour implements IntSupplier {
    public Neighbour() {}
    @Override
    public int getAsInt() {
      return packaged();
    }
  }
  static int packaged() {
    return 1;
  }
  static Class<?> isolated(Class<?> type) throws ClassNotFoundException {
    return new BytesLoader().with(type.getName(), BytesLoader.read(type.getName())).loadClass(type.getName());
  }
  public static void main(String[] args) throws Throwable {
    Class<?> first = isolated(Counter.class);
    Class<?> second = isolated(Counter.class);
    IntSupplier[] counters = {new Counter(), (IntSupplier) first.getConstructor().newInstance(),
        (IntSupplier) second.getConstructor().newInstance()};
    for (int i = 0; i < 12000; i++) {
      counters[i % 6 / 3 + i % 6 / 5].getAsInt();
    }
    for (IntSupplier counter : counters) {
      System.out.println(counter.getAsInt() + " " + (counter instanceof Counter) + " " + first.isInstance(counter));
    }
    Show.result("cast", () -> (Counter) counters[1]);
    Class<?> array = Class.forName("[[L" + first.getName() + ";", false, first.getClassLoader());
    System.out.println((array == Array.newInstance(first, 1, 1).getClass()) + " "
        + (array.getClassLoader() == first.getClassLoader()) + " " + (first.getModule() == second.getModule()));
    Show.result(
        "same package name", () -> ((IntSupplier) isolated(Neighbour.class).getConstructor().newInstance()).getAsInt());
    for (String name : new String[] {"[I", "int", "java/lang/String", "", "[Lmissing;", "[V", "java.sql.Date"}) {
      Show.result("'" + name + "'", () -> Class.forName(name));
    }
    System.out.println(String.class.getClassLoader() + " " + java.sql.Date.class.getClassLoader().getName() + " "
        + Counter.class.getClassLoader().getName() + " "
        + Counter.class.getProtectionDomain().getCodeSource().getLocation().getProtocol());
    System.out.println(Counter[].class.getProtectionDomain().getCodeSource());
  }
}
