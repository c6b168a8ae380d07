// Ctrl-C runs the shutdown hooks and gives exit code 130, even while main spins in compiled code.
// exit: 130
// allow-jit: deoptimized
public class InterruptSignalRunsHooks {
  public static void main(String[] args) throws Throwable {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      System.gc();
      System.out.println("hook");
    }));
    new ProcessBuilder("sh", "-c", "kill -INT " + ProcessHandle.current().pid()).start();
    for (;;) {
    }
  }
}
