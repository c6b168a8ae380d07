// Entry into the middle of a loop nest, with live locals of every type, and then into later loops of the same method.
// expect-jit: osr
// allow-jit: deoptimized
public class OsrInNestedLoops {
  public static void main(String[] args) {
    byte small = -3;
    char letter = 'x';
    boolean flag = false;
    float single = 0.25f;
    double real = -0.0;
    long wide = 1L << 40;
    int[] cells = new int[97];
    String untouched = "kept";
    Object absent = null;
  outer:
    for (int i = 0; i < 60; i++) {
      int[] row = new int[50];
      for (int j = 59; j >= 0; j--) {
        for (int k = 0; k < row.length; k++) {
          row[k] += cells[(i + j + k) % 97]++;
          wide += row[k];
          small += 7;
          if (k == j && i % 11 == 10) {
            continue outer;
          }
          if (i == 57 && j == 3) {
            break outer;
          }
        }
        single += 0.5f;
        flag = !flag;
      }
      real += row[i % 50];
      letter++;
    }
    System.out.println(small + " " + (int) letter + " " + flag + " " + single + " " + real + " " + wide);
    int n = 0;
    do {
      try {
        wide += 1000 / (n % 30000);
      } catch (ArithmeticException e) {
        wide = ~wide;
      }
    } while (++n < 100000);
    // A switch expression keeps `wide` on the operand stack while its loop runs.
    long sum = wide + switch (args.length) {
      case 0 -> {
        int total = 0;
        for (int i = 0; i < 100000; i++) {
          total += i % 7;
        }
        yield total;
      }
      default -> 0;
    };
    System.out.println(sum + " " + untouched + " " + absent + " " + cells[5]);
  }
}
