// Every int operator over every pair of edge values. Overflow wraps, so no operation may be marked nsw.
public class IntArithmetic {
  static void all(Digest digest, int a, int b) {
    digest.add(a + b);
    digest.add(a - b);
    digest.add(a * b);
    digest.add(-a);
    digest.add(a & b);
    digest.add(a | b);
    digest.add(a ^ b);
    digest.add(~a);
    digest.add(a + 1 > a);
    digest.add(a - b < 0);
    digest.add(a * 2 / 2);
    digest.add((long) (a + b));
    digest.add(a < 0 ? -a < 0 : false);
    digest.add(a < b);
    digest.add(a <= b);
    digest.add(a > b);
    digest.add(a >= b);
    digest.add(a == b);
    digest.add(a != b);
    digest.add(a <= 0);
    digest.add(a > 0);
    digest.add(a >= 0);
    digest.add(a == 0);
    digest.add(a != 0);
    a += 127;
    a -= 128;
    a += 32767;
    a -= 32768;
    digest.add(a);
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int a : Edges.INTS) {
      for (int round = 0; round < 5; round++) {
        for (int b : Edges.INTS) {
          all(digest, a, b);
        }
      }
      digest.print("a = " + a);
    }
  }
}
