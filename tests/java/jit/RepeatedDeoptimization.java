// Every phase breaks the last phase's profile. The method must settle, and stay right, however often it is recompiled.
// expect-jit: deoptimized
public class RepeatedDeoptimization {
  static long phased(int phase, long x) {
    if (phase == 1) {
      x += 11;
    } else if (phase == 2) {
      x *= 3;
    } else if (phase == 3) {
      x ^= x >>> 7;
    } else if (phase == 4) {
      x = -x;
    }
    switch (phase) {
      case 5:
        return x + 5;
      case 6:
        return x << 1;
      case 7:
        return x / 3;
      case 8:
        return ~x;
      case 9:
        return x % 1000003;
      case 10:
        return x - 99;
      case 11:
        return x | 64;
      default:
        return x + 1;
    }
  }
  public static void main(String[] args) {
    long x = 1;
    for (int phase = 0; phase < 12; phase++) {
      for (int i = 0; i < 7000; i++) {
        x = phased(phase, x) + i;
      }
      System.out.println(x);
    }
  }
}
