// Code that only reads an object is compiled while no object of its class has left the node. Another node then writes
// the object, and the news comes with a message that needs no handshake. The reader must still see the write.

import support.Nodes;

public class ReaderCompiledBeforeSharing {
  static final class Cell {
    int value;
  }

  static final class Progress {
    volatile int stage;
  }

  static int read(Cell cell) {
    return cell.value;
  }

  public static void main(String[] args) throws InterruptedException {
    Cell cell = new Cell();
    Progress progress = new Progress();
    int sum = 0;
    for (int call = 0; call < 20_000; call++) {
      sum += read(cell);
    }
    Thread writer = Nodes.start(1, () -> {
      progress.stage = 1;
      cell.value = 7;
      progress.stage = 2;
      Thread.sleep(50);
    });
    while (progress.stage != 2) {
      Thread.yield();
    }
    sum += read(cell);
    writer.join();
    System.out.println(sum);
  }
}
