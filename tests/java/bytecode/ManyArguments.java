// More arguments than registers, of mixed kinds, through every sort of call, with a collection while they are in
// flight.

import java.lang.reflect.Method;

public class ManyArguments {
  interface Wide {
    double take(byte a, double b, Object c, long d, float e, char f, int[] g, double h, short i, long j, float k,
        String l, boolean m, double n, int o, double p, long q, float r, Object s, double t, int u, double v, String w,
        long x);
  }
  static class Sum implements Wide {
    @Override
    public synchronized double take(byte a, double b, Object c, long d, float e, char f, int[] g, double h, short i,
        long j, float k, String l, boolean m, double n, int o, double p, long q, float r, Object s, double t, int u,
        double v, String w, long x) {
      if (o % 2500 == 0) {
        System.gc();
      }
      return a + 2 * b + (c == s ? 3 : 4) + 5 * d + 6 * e + 7 * f + 8 * g[0] + 9 * h + 10 * i + 11 * j + 12 * k
          + l.length() + (m ? 13 : 14) + 15 * n + 16 * o + 17 * p + 18 * q + 19 * r + 20 * t + 21 * u + 22 * v
          + 23 * w.length() + 24 * x;
    }
  }
  static class Swap extends Sum {
    @Override
    public double take(byte a, double b, Object c, long d, float e, char f, int[] g, double h, short i, long j, float k,
        String l, boolean m, double n, int o, double p, long q, float r, Object s, double t, int u, double v, String w,
        long x) {
      return super.take(a, v, s, x, r, f, g, t, i, q, e, w, !m, p, o, n, j, k, c, h, u, b, l, d) + g[0];
    }
  }
  public static void main(String[] args) throws Throwable {
    Wide[] targets = {new Sum(), new Swap(), new Swap()::take};
    Digest digest = new Digest();
    for (int i = 0; i < 12000; i++) {
      int[] fresh = {i};
      digest.add(targets[i % 3].take((byte) i, i * 0.5, fresh, -3L * i, 1.5f, (char) -i, fresh, 2.5, (short) -i,
          1L << 40, i, "abc", i % 2 == 0, 3.5, i, 4.5, 7, -2f, fresh, 5.5, -i, 6.5, "defgh", i));
    }
    digest.print("calls");
    Method take = Wide.class.getDeclaredMethods()[0];
    System.out.println(take.invoke(targets[1], (byte) -1, 2.0, take, 3L, 4f, '\uffff', new int[] {5}, 6.0, (short) -7,
        8L, 9f, "l", true, 10.0, 0, 12.0, 13L, 14f, null, 15.0, 16, 17.0, "ww", 18L));
  }
}
