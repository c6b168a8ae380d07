// Every long operator over every pair of edge values.
public class LongArithmetic {
  static void all(Digest digest, long a, long b) {
    digest.add(a + b);
    digest.add(a - b);
    digest.add(a * b);
    digest.add(-a);
    digest.add(a & b);
    digest.add(a | b);
    digest.add(a ^ b);
    digest.add(~a);
    digest.add(a + 1L > a);
    digest.add(a - b < 0L);
    digest.add(a * 2 / 2);
    digest.add(a < b);
    digest.add(a <= b);
    digest.add(a > b);
    digest.add(a >= b);
    digest.add(a == b);
    digest.add(a != b);
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (long a : Edges.LONGS) {
      for (int round = 0; round < 8; round++) {
        for (long b : Edges.LONGS) {
          all(digest, a, b);
        }
      }
      digest.print("a = " + a);
    }
  }
}
