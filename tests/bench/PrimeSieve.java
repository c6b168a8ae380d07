// The sieve of Eratosthenes: strided stores into a boolean array.
// group: numeric
public class PrimeSieve {
  static int countPrimes(int limit) {
    boolean[] composite = new boolean[limit + 1];
    for (int i = 2; i * i <= limit; i++) {
      if (!composite[i]) {
        for (int j = i * i; j <= limit; j += i) {
          composite[j] = true;
        }
      }
    }
    int count = 0;
    for (int i = 2; i <= limit; i++) {
      if (!composite[i]) {
        count++;
      }
    }
    return count;
  }
  static long iterate(int sieves) {
    long total = 0;
    for (int i = 0; i < sieves; i++) {
      total += countPrimes(200000 + i);
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 50, PrimeSieve::iterate);
  }
}
