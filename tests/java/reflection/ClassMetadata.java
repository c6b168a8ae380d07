// Names, modifiers, members, generic signatures and enclosing scopes of every kind of class.
// allow-jit: deoptimized

import java.lang.reflect.*;
import java.util.*;

public class ClassMetadata {
  protected abstract static class Generic<K extends Comparable<K>, V>
      extends AbstractMap<K, List<? super V>> implements Cloneable {
    private transient volatile Map<K, V[]> table;
    protected <T extends Number> Generic(T seed, int... rest) throws java.io.IOException {}
    public abstract <E extends Exception> V find(K key) throws E;
    static synchronized native void outside();
  }
  private interface Contract {
    default void run() {}
  }
  enum Kind {
    PLAIN,
    SPECIAL {}
  }
  class Inner {}
  static List<String> sorted(Object[] members) {
    List<String> names = new ArrayList<>();
    for (Object member : members) {
      names.add(member instanceof Executable e ? e.toGenericString()
              : member instanceof Field f      ? f.toGenericString()
                                               : member.toString());
    }
    Collections.sort(names);
    return names;
  }
  public static void main(String[] args) throws Throwable {
    class Local {}
    Class<?>[] types = {Generic.class, Contract.class, Kind.class, Kind.SPECIAL.getClass(), Inner.class, Local.class,
        new Object(){}.getClass(), int.class, void.class, long[][].class, Contract[].class};
    for (Class<?> type : types) {
      System.out.println(type.toGenericString() + " | " + type.getSimpleName() + " | " + type.getCanonicalName() + " | "
          + type.descriptorString() + " | " + type.getModifiers());
      System.out.println("  " + type.getGenericSuperclass() + Arrays.toString(type.getInterfaces()) + " "
          + type.getDeclaringClass() + " " + type.getEnclosingClass() + " " + type.getEnclosingMethod() + " "
          + type.getComponentType());
      System.out.println("  " + sorted(type.getDeclaredFields()) + sorted(type.getDeclaredConstructors())
          + sorted(type.getDeclaredMethods()) + type.getMethods().length);
    }
    System.out.println(sorted(ClassMetadata.class.getDeclaredClasses()) + Arrays.toString(Kind.class.getEnumConstants())
        + Arrays.toString(Generic.class.getDeclaredConstructors()[0].getParameters()));
  }
}
