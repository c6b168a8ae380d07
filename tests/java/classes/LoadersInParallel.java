// Threads that load the same classes at once through a parallel-capable loader agree on each of them.
// allow-jit: deoptimized

import static support.Opcodes.*;

import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

public class LoadersInParallel {
  static final class ChainLoader extends ClassLoader {
    static {
      registerAsParallelCapable();
    }
    final AtomicInteger defined = new AtomicInteger();
    @Override
    protected Class<?> findClass(String name) {
      int number = Integer.parseInt(name.substring(4));
      byte[] bytes = new ClassBuilder(55, PUBLIC, name, number == 0 ? "java/lang/Object" : "Link" + number / 2)
                         .returning(PUBLIC, "toString", name)
                         .toBytes();
      defined.incrementAndGet();
      return defineClass(name, bytes, 0, bytes.length);
    }
  }
  public static void main(String[] args) throws Throwable {
    ChainLoader loader = new ChainLoader();
    Object[][] made = new Object[4][200];
    Await.threads(4, index -> {
      for (int i = 199; i >= 0; i--) {
        try {
          made[index][i] = Class.forName("Link" + i, true, loader).getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
          throw new AssertionError(e);
        }
      }
    });
    Set<Class<?>> classes = new HashSet<>();
    for (Object[] row : made) {
      for (Object object : row) {
        classes.add(object.getClass());
      }
    }
    System.out.println(
        loader.defined + " " + classes.size() + " " + made[3][199] + " " + made[0][199].getClass().getSuperclass());
  }
}
