package ferry;

import java.util.Objects;

/**
 * Moves a method between its Java body and a kernel while the program runs. Calls in flight finish where they began.
 *
 * <p>A method is named as in {@code --map}: {@code "align"}, or {@code "align([B[B[[III)I"} to pick an overload.
 */
public final class Mapping {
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

  private Mapping() {}
}
