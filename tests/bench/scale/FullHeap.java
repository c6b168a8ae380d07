// Keeps MEGABYTES of small objects, and then replaces each of them once.

public class FullHeap {
  static final int CELLS_PER_MEGABYTE = 4096; // With its array, a cell takes 256 bytes.

  record Cell(Cell next, long[] values) {}

  static Cell megabyte(long seed) {
    Cell chain = null;
    for (int i = 0; i < CELLS_PER_MEGABYTE; i++) {
      chain = new Cell(chain, new long[26]);
      chain.values[i % 26] = seed + i;
    }
    return chain;
  }

  public static void main(String[] args) {
    Cell[] chains = new Cell[Integer.parseInt(args[0])];
    for (int i = 0; i < 2 * chains.length; i++) {
      chains[i % chains.length] = megabyte(i);
    }
    long total = 0;
    for (Cell chain : chains) {
      for (Cell cell = chain; cell != null; cell = cell.next) {
        total = total * 31 + cell.values[7];
      }
    }
    System.out.println(total);
  }
}
