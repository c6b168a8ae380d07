// Accesses to data that a node cannot use freely, though they need nothing from another node.
//
// Arguments: the name of a scene, and how many objects or passes it has.

import ferry.Cluster;
import java.lang.reflect.Array;
import java.util.Arrays;

public class GuardedAccesses {
  static final int LENGTH = 40_000;

  static final class Cell {
    boolean flag = true;
    short small = -3;
    double real = Double.NaN;
    Object reference;
  }

  static void onWorker(Runnable action) throws InterruptedException {
    Thread thread = new Thread(action);
    Cluster.start(thread, 1 % Cluster.size());
    thread.join();
  }

  static void storeAgain(Cell cell, short small) {
    if (cell.flag) {
      cell.flag = true;
      cell.small = small;
      cell.real = Double.NaN;
      cell.reference = null;
    }
  }

  static void fields(int count, short small) throws InterruptedException {
    Cell[] cells = new Cell[count];
    Arrays.setAll(cells, unused -> new Cell());
    onWorker(() -> {
      for (int pass = 0; pass < 100; pass++) {
        for (Cell cell : cells) {
          storeAgain(cell, small);
        }
      }
    });
    System.out.println(cells[count - 1].small);
  }

  static void markEach(Cell cell, int times) {
    for (int i = 0; i < times; i++) {
      cell.flag = i >= 0;
    }
  }

  static void fieldInALoop(int count) throws InterruptedException {
    Cell[] cells = new Cell[count];
    Arrays.setAll(cells, unused -> new Cell());
    onWorker(() -> {
      for (Cell cell : cells) {
        markEach(cell, cell.flag ? 500 : 0);
      }
    });
    System.out.println(cells[count - 1].flag);
  }

  static void elements(int passes) throws InterruptedException {
    long[] array = new long[LENGTH];
    onWorker(() -> {
      for (int i = 0; i < passes * LENGTH; i++) {
        array[i % LENGTH] *= 2;
      }
    });
    System.out.println(array[0]);
  }

  static void reflectively(int count) throws InterruptedException {
    int[][] arrays = new int[count][1];
    onWorker(() -> {
      for (int[] array : arrays) {
        Array.setInt(array, 0, array[0]);
      }
    });
    System.out.println(arrays[0][0]);
  }

  static void hashes(int count) throws InterruptedException {
    String[] words = new String[count];
    Arrays.setAll(words, i -> i % 2 == 0 ? Integer.toString(i) : new String(new char[i % 5]));
    onWorker(() -> System.out.println(Arrays.hashCode(words)));
  }

  static void scatter(long[] array) {
    for (int i = 0; i < LENGTH; i++) {
      array[i * 37 % (LENGTH / 4)]++;
    }
  }

  static void fillRows(long[] array, int width) {
    for (int row = 0; row < LENGTH / 4; row += width) {
      for (int column = 0; column < width; column++) {
        array[row + column]++;
      }
    }
  }

  // The worker comes to own the start of a large array, and the rest stays closed.
  static void partlyOwned(int passes, boolean scatters) throws InterruptedException {
    long[] array = new long[50 * LENGTH];
    onWorker(() -> {
      for (int pass = 0; pass < passes; pass++) {
        if (scatters) {
          scatter(array);
        } else {
          fillRows(array, 20);
        }
      }
    });
    System.out.println(array[0] / passes);
  }

  public static void main(String[] args) throws InterruptedException {
    int size = Integer.parseInt(args[1]);
    switch (args[0]) {
      case "same-fields" -> fields(size, (short) -3);
      case "other-fields" -> fields(size, (short) 4);
      case "field-in-a-loop" -> fieldInALoop(size);
      case "elements" -> elements(size);
      case "reflection" -> reflectively(size);
      case "hashes" -> hashes(size);
      case "scatter" -> partlyOwned(size, true);
      case "rows" -> partlyOwned(size, false);
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
