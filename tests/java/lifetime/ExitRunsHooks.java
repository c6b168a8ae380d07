// System.exit from any thread runs the hooks but no finally block, while other threads are still busy.
// exit: 3
// allow-jit: deoptimized
public class ExitRunsHooks {
  static volatile Object sink;
  public static void main(String[] args) throws Throwable {
    Runtime runtime = Runtime.getRuntime();
    Thread removed = new Thread(() -> System.out.println("removed hook"));
    runtime.addShutdownHook(removed);
    runtime.addShutdownHook(new Thread(() -> {
      System.gc();
      Show.outcome("late hook", () -> runtime.addShutdownHook(new Thread()));
    }));
    System.out.println(runtime.removeShutdownHook(removed));
    new Thread(() -> {
      try {
        System.exit(259);
      } finally {
        System.out.println("finally");
      }
    }).start();
    for (;;) {
      sink = new int[10];
    }
  }
}
