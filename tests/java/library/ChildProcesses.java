// A child's pipes, environment and exit code; one that is destroyed; one that cannot start.
// allow-jit: deoptimized

import java.io.*;

public class ChildProcesses {
  public static void main(String[] args) throws Throwable {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", "read word; echo \"$GREETING $word\"; echo oops >&2; exit 7");
    builder.environment().put("GREETING", "hello");
    Process child = builder.start();
    try (Writer input = child.outputWriter()) {
      input.write("child\n");
    }
    System.out.println(child.inputReader().readLine() + " " + child.errorReader().readLine() + " " + child.waitFor());
    Process sleeper = new ProcessBuilder("sleep", "600").start();
    System.out.println(
        sleeper.isAlive() + " " + sleeper.toHandle().parent().orElseThrow().equals(ProcessHandle.current()));
    sleeper.destroy();
    System.out.println(sleeper.onExit().get().exitValue());
    System.out.println(new ProcessBuilder("echo", "inherited").inheritIO().start().waitFor());
    Show.result("no such program", () -> new ProcessBuilder("./absent").start());
  }
}
