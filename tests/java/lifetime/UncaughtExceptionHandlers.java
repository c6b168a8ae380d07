// The thread's handler comes before its group's and the default one. None of them changes the exit code.
// stderr: Exception in thread "plain" java.lang.ArithmeticException
// allow-jit: deoptimized
public class UncaughtExceptionHandlers {
  static void run(ThreadGroup group, Thread.UncaughtExceptionHandler handler) throws InterruptedException {
    Thread thread = new Thread(group, () -> { throw new ArithmeticException(); }, "plain");
    thread.setUncaughtExceptionHandler(handler);
    thread.start();
    thread.join();
  }
  public static void main(String[] args) throws Throwable {
    run(null, null);
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println("default " + thrown));
    run(null, null);
    run(new ThreadGroup("group") {
      @Override
      public void uncaughtException(Thread thread, Throwable thrown) {
        System.out.println("group " + thread.isAlive());
      }
    }, null);
    run(null, (thread, thrown) -> {
      System.out.println("own, which throws");
      throw new IllegalStateException();
    });
    System.out.println("main goes on");
  }
}
