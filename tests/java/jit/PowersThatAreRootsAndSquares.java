// Math.pow(x, 0.5) is Math.sqrt(x), but for -0.0 and -Infinity, and Math.pow(x, 2) is x * x. That holds whether or not
// the compiler can see the exponent.
// allow-jit: deoptimized
public class PowersThatAreRootsAndSquares {
  static double[] exponents = {0.5, 2};

  static double[] powers(double x) {
    return new double[] {Math.pow(x, 0.5), Math.pow(x, exponents[0]), Math.pow(x, 2), Math.pow(x, exponents[1])};
  }

  static void printEdges() {
    for (double x : Edges.DOUBLES) {
      System.out.println(x + ": " + java.util.Arrays.toString(powers(x)));
    }
  }

  public static void main(String[] args) {
    printEdges();
    int[] differences = new int[4];
    for (int i = 1; i <= 30_000; i++) {
      double x = i / 7.0;
      double[] powers = powers(x);
      for (int form = 0; form < powers.length; form++) {
        differences[form] += powers[form] == (form < 2 ? Math.sqrt(x) : x * x) ? 0 : 1;
      }
    }
    System.out.println(java.util.Arrays.toString(differences));
    printEdges();
  }
}
