// The BLOSUM62 substitution scores (Henikoff and Henikoff, 1992), in half bits.
final class Blosum62 {
  /** The twenty standard amino acids, then B (D or N), Z (E or Q) and X (any). */
  static final String LETTERS = "ARNDCQEGHILKMFPSTWYVBZX";
  static final int STANDARD_LETTERS = 20;

  // clang-format off
  static final int[][] MATRIX = mirror(new int[][] {
    /* A */ { 4},
    /* R */ {-1,  5},
    /* N */ {-2,  0,  6},
    /* D */ {-2, -2,  1,  6},
    /* C */ { 0, -3, -3, -3,  9},
    /* Q */ {-1,  1,  0,  0, -3,  5},
    /* E */ {-1,  0,  0,  2, -4,  2,  5},
    /* G */ { 0, -2,  0, -1, -3, -2, -2,  6},
    /* H */ {-2,  0,  1, -1, -3,  0,  0, -2,  8},
    /* I */ {-1, -3, -3, -3, -1, -3, -3, -4, -3,  4},
    /* L */ {-1, -2, -3, -4, -1, -2, -3, -4, -3,  2,  4},
    /* K */ {-1,  2,  0, -1, -3,  1,  1, -2, -1, -3, -2,  5},
    /* M */ {-1, -1, -2, -3, -1,  0, -2, -3, -2,  1,  2, -1,  5},
    /* F */ {-2, -3, -3, -3, -2, -3, -3, -3, -1,  0,  0, -3,  0,  6},
    /* P */ {-1, -2, -2, -1, -3, -1, -1, -2, -2, -3, -3, -1, -2, -4,  7},
    /* S */ { 1, -1,  1,  0, -1,  0,  0,  0, -1, -2, -2,  0, -1, -2, -1,  4},
    /* T */ { 0, -1,  0, -1, -1, -1, -1, -2, -2, -1, -1, -1, -1, -2, -1,  1,  5},
    /* W */ {-3, -3, -4, -4, -2, -2, -3, -2, -2, -3, -2, -3, -1,  1, -4, -3, -2, 11},
    /* Y */ {-2, -2, -2, -3, -2, -1, -2, -3,  2, -1, -1, -2, -1,  3, -3, -2, -2,  2,  7},
    /* V */ { 0, -3, -3, -3, -1, -2, -2, -3, -3,  3,  1, -2,  1, -1, -2, -2,  0, -3, -1,  4},
    /* B */ {-2, -1,  3,  4, -3,  0,  1, -1,  0, -3, -4,  0, -3, -3, -2,  0, -1, -4, -3, -3,  4},
    /* Z */ {-1,  0,  0,  1, -3,  3,  4, -2,  0, -3, -3,  1, -1, -3, -1,  0, -1, -3, -2, -2,  1,  4},
    /* X */ { 0, -1, -1, -1, -2, -1, -1, -1, -1, -1, -1, -1, -1, -1, -2,  0,  0, -2, -1, -1, -1, -1, -1},
  });
  // clang-format on

  /** The row for a letter of either case, or -1. The rare U, O and J have no scores of their own and count as X. */
  static int rowOf(char letter) {
    char upper = letter < 128 ? Character.toUpperCase(letter) : letter;
    return LETTERS.indexOf("UOJ".indexOf(upper) >= 0 ? 'X' : upper);
  }

  private static int[][] mirror(int[][] triangle) {
    int[][] matrix = new int[triangle.length][triangle.length];
    for (int i = 0; i < triangle.length; i++) {
      for (int j = 0; j <= i; j++) {
        matrix[i][j] = triangle[i][j];
        matrix[j][i] = triangle[i][j];
      }
    }
    return matrix;
  }

  private Blosum62() {}
}
