// Choosing a handler must need no memory, even if the program has never used the classes that it catches. And an
// error that cannot even be printed is still reported.
// options: -Xmx16m
// exit: 1
// stderr: OutOfMemoryError
// allow-jit: deoptimized
// stress-every: 20000

public class FirstHandlerRunsWithAFullHeap {
  static Object[] chain;

  static void fillHeap() {
    while (true) {
      chain = new Object[] {chain};
    }
  }

  public static void main(String[] args) {
    try {
      fillHeap();
    } catch (java.util.NoSuchElementException e) {
      System.out.println("wrong handler");
    } catch (OutOfMemoryError e) {
      chain = null;
      System.out.println("caught");
    }
    fillHeap();
  }
}
