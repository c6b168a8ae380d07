// What is one object under java is one object in a cluster, whichever node makes or asks for it first.

import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.function.Supplier;
import support.Lockstep;
import support.Nodes;

public class OneIdentity {
  static final int THREADS = 4;
  enum Colour { RED, GREEN }
  static final class Unused {}
  record Point(int x, int y) {}

  static Supplier<String> constantLambda() {
    return () -> "constant";
  }
  static Supplier<Integer> capturingLambda(int value) {
    return () -> value;
  }

  static Map<String, Object> specimens(int own) throws ClassNotFoundException {
    Map<String, Object> found = new LinkedHashMap<>();
    found.put("class", Class.forName("OneIdentity$Unused"));
    found.put("library class", BitSet.class);
    found.put("array class", new Unused[0][0].getClass());
    found.put("primitive class", int.class);
    found.put("class loader", Unused.class.getClassLoader());
    found.put("lambda", constantLambda());
    found.put("class of a lambda", capturingLambda(own).getClass());
    found.put("class of a proxy",
        Proxy.newProxyInstance(Unused.class.getClassLoader(), new Class<?>[] {Runnable.class}, (p, m, a) -> null)
            .getClass());
    found.put("enum constant", Colour.valueOf("GREEN"));
    found.put("literal", "only here");
    found.put("interned string", new StringBuilder("made at ").append("run time").toString().intern());
    found.put("small Integer", 42);
    found.put("method type", MethodType.methodType(Unused.class, Point.class));
    return found;
  }

  static void racingForFirstUse() throws Exception {
    List<Map<String, Object>> views = new ArrayList<>(Collections.nCopies(THREADS, null));
    int[][] hashes = new int[THREADS][];
    Lockstep lockstep = new Lockstep(THREADS);
    Nodes.each(THREADS, own -> {
      lockstep.meet();
      Map<String, Object> view = specimens(own);
      views.set(own, view);
      hashes[own] = new int[view.size()];
      int index = 0;
      for (Object specimen : view.values()) {
        hashes[own][index++] = System.identityHashCode(specimen);
      }
    });
    int index = 0;
    for (Map.Entry<String, Object> here : specimens(0).entrySet()) {
      boolean differs = false;
      for (int own = 0; own < THREADS; own++) {
        differs |= views.get(own).get(here.getKey()) != here.getValue();
        differs |= hashes[own][index] != System.identityHashCode(here.getValue());
      }
      Nodes.verdict("a second ".concat(here.getKey()), differs);
      index++;
    }
  }

  public static void main(String[] args) throws Exception {
    racingForFirstUse();

    String mine = Nodes.call(1, () -> new String(new char[] {'f', 'r', 'e', 's', 'h', '!', '?'}));
    System.out.println(Nodes.call(1, mine::intern) == mine && Nodes.call(2, () -> new String(mine).intern()) == mine);

    Object hashedLate = new Object();
    Map<Object, String> byHash = new HashMap<>();
    Nodes.run(1, () -> byHash.put(hashedLate, "hashed by a worker"));
    Nodes.run(2, () -> byHash.put(Colour.RED, "an enum as a key"));
    System.gc();
    System.out.println(Nodes.call(3, () -> List.of(byHash.get(hashedLate), byHash.get(Colour.RED))));

    Supplier<Integer> travelled = Nodes.call(1, () -> capturingLambda(7));
    System.out.println(Nodes.call(2, () -> new Point(travelled.get(), 8)));
  }
}
