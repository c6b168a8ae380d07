package ferry;

import java.util.Objects;

/**
 * Hints about where objects should live. The next collection acts on them, as far as there is room; call {@link
 * System#gc} to have one now. A hint keeps nothing alive, and never changes what a program computes.
 */
public final class Placement {
  private static final Memory[] MEMORIES = Memory.values();

  /** Hints for this one object: for an array of arrays, not for its rows. */
  public static void prefer(Object object, Memory where) {
    hint(Objects.requireNonNull(object, "object"), where.ordinal(), false);
  }

  /** Hints for the object and all that it now reaches, short of classes, loaders, modules, threads and references. */
  public static void preferReachable(Object object, Memory where) {
    hint(Objects.requireNonNull(object, "object"), where.ordinal(), true);
  }

  /** Returns where the object is now. */
  public static Memory of(Object object) {
    return MEMORIES[memoryOf(Objects.requireNonNull(object, "object"))];
  }

  private static void hint(Object object, int memory, boolean withReachable) {
    // With one memory there is nothing to choose.
  }

  private static int memoryOf(Object object) {
    return Memory.HOST.ordinal();
  }

  private Placement() {}
}
