// One slot holds a reference, then an int, then half a long. The collector must know which at each call.
public class LocalsChangeType {
  static void collect(int i) {
    if (i % 1500 < 2) {
      System.gc();
    }
  }
  static final class Pair {
    final Object first;
    final long second;
    Pair(Object first, long second) {
      this.first = first;
      this.second = second;
    }
  }
  static long slowly(int i) {
    collect(i);
    return i;
  }
  static long reuse(int i) {
    long total = 0;
    {
      int[] array = {i};
      collect(i);
      total += array[0];
    }
    {
      long looksLikeAnAddress = 0x7f0000001000L + i * 8L;
      collect(i);
      total += looksLikeAnAddress;
    }
    if (i % 2 == 0) {
      String text = Integer.toString(i);
      total += text.length();
    } else {
      double half = i / 2.0;
      total += (long) half;
    }
    collect(i);
    // The new object is on the operand stack, not yet initialised, across a branch and a collection.
    Pair pair = new Pair(i % 3 == 0 ? new int[2] : new long[3], slowly(i));
    return total + pair.second + (pair.first instanceof int[] ? 1 : 0);
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 0; i < 4000; i++) {
      digest.add(reuse(i));
    }
    digest.print("reused");
  }
}
