// Two references may be one object, and a call may change any field, so loads cannot be reused across either.
// allow-jit: deoptimized
public class FieldsAlias {
  static class Cell {
    int value;
    Cell link;
  }
  static final class SubCell extends Cell {}
  static int global;
  static int stores(Cell a, SubCell b) {
    a.value = 1;
    b.value = 2;
    a.link = null;
    b.link = a;
    return a.value * 10 + (a.link == null ? 0 : 1);
  }
  static int covariant(Object[] objects, String[] strings) {
    strings[0] = "a";
    objects[0] = "bcd";
    return strings[0].length();
  }
  static int rows(int[][] grid) {
    grid[0][0] = 1;
    grid[1][0] = 2;
    return grid[0][0];
  }
  static int acrossCall(Cell cell, Runnable change) {
    int before = cell.value + global;
    change.run();
    return cell.value + global - before;
  }
  static final class Leaks {
    static int seen;
    final int value;
    Leaks(int value) {
      seen += read();
      this.value = value;
      seen += read();
    }
    int read() {
      return value;
    }
  }
  public static void main(String[] args) {
    Cell plain = new Cell();
    SubCell sub = new SubCell();
    String[] strings = new String[1];
    Object[] objects = new Object[1];
    int[][] grid = new int[2][1];
    Runnable[] changes = {() -> {}, () -> plain.value += 3, () -> global += 5};
    for (int phase = 0; phase < 2; phase++) {
      long total = 0;
      for (int i = 0; i < 8000; i++) {
        total += stores(phase == 0 ? plain : sub, sub) + covariant(phase == 0 ? objects : strings, strings) + rows(grid)
            + acrossCall(plain, changes[i % 3 * phase]) + new Leaks(i).value;
      }
      System.out.println(total + " " + Leaks.seen);
      grid[1] = grid[0];
    }
  }
}
