// A program's own signal handler runs; SIGTERM without one runs the shutdown hooks and gives exit code 143.
// exit: 143
// allow-jit: deoptimized

import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

public class TerminationSignalRunsHooks {
  public static void main(String[] args) throws Throwable {
    CountDownLatch handled = new CountDownLatch(1);
    Signal.handle(new Signal("INT"), signal -> {
      System.out.println(signal + " " + signal.getNumber());
      handled.countDown();
    });
    Signal.raise(new Signal("INT"));
    handled.await();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    new ProcessBuilder("sh", "-c", "kill -TERM " + ProcessHandle.current().pid()).start();
    Thread.sleep(Long.MAX_VALUE);
  }
}
