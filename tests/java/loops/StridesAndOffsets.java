// Loops that count down, skip, scale or offset their index, each run over every small range, in bounds or not.
// allow-jit: deoptimized

import java.util.Arrays;

public class StridesAndOffsets {
  interface Loop {
    void run(int[] a, int low, int high, int offset);
  }
  static final Loop[] LOOPS = {(a, low, high, offset) -> {for (int i = high; i >= low; i--){a[i + offset] += i;
}
}
, (a, low, high, offset) -> {
  for (int i = high; i > low; i -= 3) {
    a[i - offset] += i;
  }
}
, (a, low, high, offset) -> {
  for (int i = low; i <= high; i += 2) {
    a[i + 1] += a[i - 1] + offset;
  }
}
, (a, low, high, offset) -> {
  for (int i = low; i < high; i++) {
    a[2 * i + offset] += i;
  }
}
, (a, low, high, offset) -> {
  for (int i = low; i < high; i++) {
    a[offset + high - i] += i;
  }
}
, (a, low, high, offset) -> {
  for (int i = low; i != high; i++) {
    a[i] += offset;
  }
}
, (a, low, high, offset) -> {
  int i = low;
  do {
    a[i + offset]++;
  } while (++i < high);
}
, (a, low, high, offset) -> {
  for (int i = low; i++ < high;) {
    a[i] += offset;
  }
}
, (a, low, high, offset) -> {
  for (int i = low, j = high; i < j; i++, j--) {
    a[i] += a[j + offset] + 1;
  }
}
, (a, low, high, offset) -> {
  for (int i = low; i < high; i += offset | 1) {
    a[i] += 5;
  }
}
, (a, low, high, offset) -> {
  for (long i = low; i < high; i++) {
    a[(int) i + offset] += 7;
  }
}
, (a, low, high, offset) -> {
  for (int i = low; i < high; i++) {
    a[i * offset] += i;
  }
}
,
}
;
public static void main(String[] args) {
  int[] bounds = {-1, 0, 1, 2, 15, 16, 30, 31, 32, 33};
  int[] offsets = {0, 1, -1, 2, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 30};
  Digest digest = new Digest();
  for (int kind = 0; kind < LOOPS.length; kind++) {
    int[] a = new int[32];
    for (int i = 0; i < 3000; i++) {
      LOOPS[kind].run(a, 2, 3 + i % 12, 1);
    }
    for (int low : bounds) {
      for (int high : bounds) {
        for (int offset : offsets) {
          try {
            LOOPS[kind].run(a, low, high, offset);
          } catch (ArrayIndexOutOfBoundsException e) {
            digest.add(e.getMessage());
          }
          digest.add(Arrays.hashCode(a));
        }
      }
    }
    digest.print("loop " + kind);
  }
}
}
