// multianewarray with all, some and zero-sized dimensions. Every count is checked before anything is allocated.
// allow-jit: deoptimized
public class MultiDimensionalArrays {
  static int[][][] cube(int a, int b, int c) {
    return new int[a][b][c];
  }
  static String[][][][] partial(int a, int b) {
    return new String[a][b][][];
  }
  public static void main(String[] args) {
    long total = 0;
    for (int i = 0; i < 3000; i++) {
      int[][][] cube = cube(2, 1 + i % 3, 3);
      cube[1][i % 3][2] = i;
      total += cube[1][i % 3][2] + cube[0][0][2] + partial(1, i % 4)[0].length;
    }
    System.out.println(total);
    System.out.println(java.util.Arrays.deepToString(cube(2, 0, 5)) + java.util.Arrays.deepToString(partial(2, 1)));
    System.out.println(partial(1, 1).getClass().getName() + " " + partial(1, 1)[0].getClass().getName());
    int[][] shapes = {{-1, 1, 1}, {1, -2, 1}, {0, 1, -3}, {0, 0, 0}};
    for (int[] shape : shapes) {
      try {
        System.out.println(cube(shape[0], shape[1], shape[2]).length);
      } catch (NegativeArraySizeException e) {
        System.out.println(e);
      }
    }
    long[][] rows = new long[2][2];
    long[][] shallow = rows.clone();
    System.out.println((rows[0] != rows[1]) + " " + (shallow[1] == rows[1]) + " " + (shallow != rows));
  }
}
