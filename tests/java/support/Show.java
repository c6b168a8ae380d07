// Prints how an action ends. Messages are left out where the specification does not fix them.
final class Show {
  interface Action {
    void run() throws Throwable;
  }
  interface Computation {
    Object run() throws Throwable;
  }
  static void result(String label, Computation computation) {
    try {
      System.out.println(label + ": " + computation.run());
    } catch (Throwable thrown) {
      System.out.println(label + ": " + names(thrown));
    }
  }
  static void outcome(String label, Action action) {
    try {
      action.run();
      System.out.println(label + ": completed");
    } catch (Throwable thrown) {
      System.out.println(label + ": " + names(thrown));
    }
  }
  /** The class of a throwable, and of its cause if it is a wrapper. */
  static String names(Throwable thrown) {
    String name = thrown.getClass().getName();
    boolean wraps = thrown instanceof ExceptionInInitializerError || !(thrown instanceof Error);
    return wraps && thrown.getCause() != null ? name + " from " + thrown.getCause().getClass().getName() : name;
  }
  static void trace(Throwable thrown) {
    System.out.println(thrown.getClass().getName());
    for (StackTraceElement frame : thrown.getStackTrace()) {
      System.out.println("  " + frame.getClassName() + "." + frame.getMethodName() + ":" + frame.getLineNumber());
    }
  }
  private Show() {}
}
