// Runtime.halt ends the process at once.
// exit: 42
public class HaltSkipsHooks {
  public static void main(String[] args) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
    System.out.println("halting");
    Runtime.getRuntime().halt(42);
  }
}
