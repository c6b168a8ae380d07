package ferry;

/** The machine that a run models: a host, an FPGA and the link between them. */
public final class Platform {
  private static final long START_NANOS = System.nanoTime();

  /** Returns whether an FPGA is attached. */
  public static boolean isAttached() {
    return name() != null;
  }

  /** Returns the name of the platform's profile, or null if no FPGA is attached. */
  public static String name() {
    return null;
  }

  /**
   * Returns the calling thread's modelled time, without reconfiguration; or wall time if no FPGA is attached. Only
   * the difference between two readings means anything.
   */
  public static double seconds() {
    return (System.nanoTime() - START_NANOS) / 1e9;
  }

  /** Returns the modelled time that loading kernels has taken in the whole run so far. */
  public static double reconfigurationSeconds() {
    return 0;
  }

  private Platform() {}
}
