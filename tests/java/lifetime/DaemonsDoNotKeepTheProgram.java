// The program ends with its last ordinary thread, whatever daemons are doing, compilations in progress included.
// allow-jit: deoptimized
public class DaemonsDoNotKeepTheProgram {
  static volatile Object sink;
  public static void main(String[] args) {
    Show.Action[] chores = {() -> Thread.sleep(Long.MAX_VALUE), () -> {for (long i = 0;; i++){sink = String.valueOf(i);
  }
}
, () -> java.nio.channels.Selector.open().select()
}
;
for (Show.Action chore : chores) {
  Thread daemon = new Thread(() -> Show.outcome("daemon", chore));
  daemon.setDaemon(true);
  daemon.start();
}
Thread main = Thread.currentThread();
new Thread(() -> {
  Show.outcome("main ended", main::join);
  new Thread(() -> System.out.println("last thread")).start();
}).start();
}
}
