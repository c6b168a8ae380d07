// States, names, groups, thread locals and another thread's stack, from before start until after the end.
// allow-jit: deoptimized

import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

public class Lifecycle {
  static final Object GATE = new Object();
  static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
  static void enter() {
    synchronized (GATE) {
      System.out.println(Thread.currentThread() + " " + INHERITED.get());
    }
  }
  public static void main(String[] args) throws Throwable {
    Thread main = Thread.currentThread();
    System.out.println(main + " " + main.getId() + " " + main.isDaemon() + " " + main.getState() + " "
        + main.getThreadGroup().getParent().getName() + " "
        + (main.getContextClassLoader() == Lifecycle.class.getClassLoader()));
    INHERITED.set("from main");
    ThreadGroup group = new ThreadGroup("workers");
    Thread thread = new Thread(group, Lifecycle::enter);
    System.out.println(
        thread.getName() + " " + thread.getState() + " " + thread.isAlive() + " " + thread.getStackTrace().length);
    synchronized (GATE) {
      thread.start();
      Await.state(thread, Thread.State.BLOCKED);
      thread.setName("renamed \u20ac, with a name longer than the kernel's limit");
      thread.setPriority(3);
      thread.join(1);
      System.out.println(thread.isAlive() + " " + group.activeCount() + " "
          + Arrays.stream(thread.getStackTrace()).map(StackTraceElement::getMethodName).toList() + " "
          + Thread.getAllStackTraces().keySet().containsAll(List.of(main, thread)));
    }
    thread.join();
    System.out.println(
        thread.getState() + " " + thread.isAlive() + " " + thread.getThreadGroup() + " " + group.activeCount());
    Show.outcome("second start", thread::start);
    Show.outcome("negative sleep", () -> Thread.sleep(-1));
    Show.result("null lock", () -> Thread.holdsLock(null));
    AtomicInteger ran = new AtomicInteger();
    for (int i = 0; i < 10; i++) {
      Await.threads(100, index -> ran.incrementAndGet());
    }
    System.out.println(ran);
  }
}
