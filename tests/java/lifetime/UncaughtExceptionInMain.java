// An uncaught exception is reported on stderr and gives exit code 1, after other threads and the hooks have finished.
// exit: 1
// stderr: Exception in thread "main" java.lang.IllegalStateException: fatal\n\tat UncaughtExceptionInMain.main\(UncaughtExceptionInMain.java:\d+\)
// allow-jit: deoptimized
public class UncaughtExceptionInMain {
  public static void main(String[] args) {
    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    new Thread(() -> Show.outcome("outlived main", main::join)).start();
    throw new IllegalStateException("fatal");
  }
}
