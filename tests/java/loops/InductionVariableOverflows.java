// Near the ends of the int range the counter wraps, so a trip count worked out in advance, or a strip's limit, is
// wrong.
// allow-jit: deoptimized
public class InductionVariableOverflows {
  static long upTo(int from, int to) {
    long sum = 0;
    int count = 0;
    for (int i = from; i <= to; i++) {
      sum += i;
      if (++count == 5000) {
        break;
      }
    }
    return sum + count;
  }
  static long striding(int from, int to) {
    long sum = 0;
    int count = 0;
    for (int i = from; i < to; i += 7) {
      sum += i;
      if (++count == 5000) {
        break;
      }
    }
    return sum + count;
  }
  static long downTo(int from, int to) {
    long sum = 0;
    int count = 0;
    for (int i = from; i >= to; i -= 2) {
      sum += i;
      if (++count == 5000) {
        break;
      }
    }
    return sum + count;
  }
  static long untilNegative(int from) {
    long sum = 0;
    for (int i = from; i > 0; i += 1 << 24) {
      sum += i;
    }
    return sum;
  }
  static long wholeRange(int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i += 1 << 20) {
      sum += i;
    }
    return sum;
  }
  static int narrow(int start) {
    int count = 0;
    for (byte b = (byte) start; b != -100; b++) {
      count += b;
    }
    for (char c = (char) start; c < 200; c--) {
      count++;
    }
    return count;
  }
  static int rebased(int[] a, int from, int to) {
    int sum = 0;
    try {
      for (int i = from; i <= to; i++) {
        sum += ++a[i - from];
      }
    } catch (ArrayIndexOutOfBoundsException e) {
      return -sum;
    }
    return sum;
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    int[] a = new int[50];
    for (int i = 0; i < 3000; i++) {
      digest.add(upTo(i, i + 9) + striding(i, i + 50) + downTo(i, i - 20) + untilNegative(0x78000000 + i)
          + wholeRange(i, 1 << 23) + narrow(i & 15) + rebased(a, i, i + 9));
    }
    digest.print("warm");
    int max = Integer.MAX_VALUE;
    int min = Integer.MIN_VALUE;
    for (int gap = 0; gap < 9; gap++) {
      System.out.println(upTo(max - 20, max - gap) + " " + striding(max - 100, max - gap) + " "
          + downTo(min + 21, min + gap) + " " + rebased(a, max - 20, max - gap) + " " + rebased(a, min, min + gap));
    }
    System.out.println(wholeRange(min, max - (1 << 21)) + " " + upTo(min, max) + " " + downTo(max, min) + " "
        + striding(max, min) + " " + untilNegative(1));
  }
}
