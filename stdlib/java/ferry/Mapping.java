package ferry;

import java.util.Objects;

/**
 * Moves a method between its implementations while the program runs. Calls in flight finish where they began.
 *
 * <p>A method is named as in {@code --map}: {@code "align"}, or {@code "align([B[B[[III)I"} to pick an overload. An
 * implementation is a kernel, {@code "java"}, or {@code "auto"} for the best of those that were named for the method.
 * Without an FPGA nothing here has an effect. With one, a name that is wrong throws an {@link
 * IllegalArgumentException}.
 */
public final class Mapping {
  /** An implementation that is built and ready, so that switching to it takes next to no time. */
  public static final class Implementation {
    private final int[] overloads;

    private Implementation(int[] overloads) {
      this.overloads = overloads;
    }

    /** Sends later calls here, but for those of threads that have selected for themselves. */
    public void select() {
      for (int overload : overloads) {
        choose(overload);
      }
    }

    /** Sends the calling thread's later calls here. */
    public void selectForThread() {
      for (int overload : overloads) {
        chooseForThread(overload);
      }
    }
  }

  /** Builds an implementation, and makes it a choice for {@code auto} and for requirements. It selects nothing. */
  public static Implementation add(Class<?> type, String method, String implementation) {
    return new Implementation(resolve(Objects.requireNonNull(type, "type"), Objects.requireNonNull(method, "method"),
        Objects.requireNonNull(implementation, "implementation")));
  }

  /** Stops using a kernel until it is added again. Threads that have selected it run the Java body. */
  public static void remove(Class<?> type, String method, String kernel) {
    drop(Objects.requireNonNull(type, "type"), Objects.requireNonNull(method, "method"),
        Objects.requireNonNull(kernel, "kernel"));
  }

  /** Drops what the calling thread has selected for itself. */
  public static void followProcess(Class<?> type, String method) {
    follow(Objects.requireNonNull(type, "type"), Objects.requireNonNull(method, "method"));
  }

  /**
   * Changes a requirement (see {@link Requires}): {@code "error=1e-6"}, {@code "latency_us=50"} or
   * {@code "mib_per_second=100"}. The value {@code none} drops it.
   */
  public static void require(Class<?> type, String method, String requirement) {
    change(Objects.requireNonNull(type, "type"), Objects.requireNonNull(method, "method"),
        Objects.requireNonNull(requirement, "requirement"));
  }

  /**
   * Sends later calls of the method to the kernel.
   *
   * @return false, having done nothing, if no FPGA is attached
   * @throws IllegalArgumentException if there is no such method or kernel, or they do not fit each other
   */
  public static boolean offload(Class<?> type, String method, String kernel) {
    return map(Objects.requireNonNull(type, "type"), Objects.requireNonNull(method, "method"),
        Objects.requireNonNull(kernel, "kernel"));
  }

  /**
   * Sends later calls of the method to its Java body, however it was mapped.
   *
   * @throws IllegalArgumentException if an FPGA is attached and there is no such method
   */
  public static void restore(Class<?> type, String method) {
    map(Objects.requireNonNull(type, "type"), Objects.requireNonNull(method, "method"), null);
  }

  private static boolean map(Class<?> type, String method, String kernelOrNull) {
    return false;
  }

  private static int[] resolve(Class<?> type, String method, String implementation) {
    return new int[0];
  }

  private static void drop(Class<?> type, String method, String kernel) {}

  private static void follow(Class<?> type, String method) {}

  private static void change(Class<?> type, String method, String requirement) {}

  private static void choose(int selection) {}

  private static void chooseForThread(int selection) {}

  private Mapping() {}
}
