// Shares many small objects between two nodes, and keeps them to the end.
//
// Arguments: COUNT (read | write), which is what the worker does to each.
public class SharedObjects {
  static final class Cell {
    int value = 1;
  }

  static Cell[] cells;

  public static void main(String[] args) throws InterruptedException {
    cells = new Cell[Integer.parseInt(args[0])];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = new Cell();
    }
    boolean writes = args[1].equals("write");
    Thread worker = new Thread(() -> {
      long sum = 0;
      for (Cell cell : cells) {
        sum += writes ? cell.value++ : cell.value;
      }
      System.out.println("objects " + sum);
    });
    worker.start();
    worker.join();
  }
}
