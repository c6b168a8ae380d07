// A class that a program's own loader defines on one node is the same class on the others, and two loaders' classes of
// one name stay apart.

import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.IntSupplier;
import support.Nodes;

public class ClassLoaders {
  public static final class Counter implements IntSupplier {
    private static int count;
    @Override
    public int getAsInt() {
      return count += Step.size();
    }
  }
  public static final class Step {
    public static int size() {
      return "step=1".charAt(5) - '0';
    }
  }

  /** Step is not loaded until a thread first counts. */
  static IntSupplier counterWithStep(int step) throws ReflectiveOperationException {
    byte[] patched = BytesLoader.patch(BytesLoader.read("ClassLoaders$Step"), "step=1", "step=" + step);
    ClassLoader loader = new BytesLoader()
                             .with("ClassLoaders$Counter", BytesLoader.read("ClassLoaders$Counter"))
                             .with("ClassLoaders$Step", patched);
    return (IntSupplier) loader.loadClass("ClassLoaders$Counter").getConstructor().newInstance();
  }

  static IntSupplier hiddenCounter() throws ReflectiveOperationException {
    Class<?> hidden =
        MethodHandles.lookup().defineHiddenClass(BytesLoader.read("ClassLoaders$Counter"), true).lookupClass();
    return (IntSupplier) hidden.getConstructor().newInstance();
  }

  public static void main(String[] args) throws Exception {
    List<IntSupplier> counters = List.of(new Counter(), counterWithStep(2), Nodes.call(1, () -> counterWithStep(5)),
        Nodes.call(1, () -> hiddenCounter()));
    for (int node = 1; node <= 4; node++) {
      Nodes.run(node, () -> {
        for (IntSupplier counter : counters) {
          System.out.print(counter.getAsInt());
          System.out.print(counter instanceof Counter ? " plain; " : " other; ");
        }
        System.out.println();
      });
    }
    Class<?> foreign = counters.get(2).getClass();
    System.out.println(
        Nodes.call(2, () -> Class.forName(foreign.getName(), false, foreign.getClassLoader())) == foreign);
    Nodes.run(1, () -> {
      Show.outcome("a cast between loaders", () -> foreign.cast(counters.get(1)));
      Show.outcome("a missing class", () -> Class.forName("Missing", true, foreign.getClassLoader()));
      Show.outcome("a second definition",
          () -> ((BytesLoader) foreign.getClassLoader()).define(BytesLoader.read("ClassLoaders$Counter")));
    });
  }
}
