// Loads extend by sign or by zero and stores truncate, without touching a neighbouring element.
public class PrimitiveArrays {
  static void exercise(Digest digest, int length, long value) {
    boolean[] z = new boolean[length];
    byte[] b = new byte[length];
    char[] c = new char[length];
    short[] s = new short[length];
    int[] i = new int[length];
    long[] l = new long[length];
    float[] f = new float[length];
    double[] d = new double[length];
    for (int k = length - 1; k >= 0; k -= 2) {
      z[k] = value < 0;
      b[k] = (byte) value;
      c[k] = (char) value;
      s[k] = (short) value;
      i[k] = (int) value;
      l[k] = value;
      f[k] = value;
      d[k] = value;
    }
    for (int k = 0; k < length; k++) {
      digest.add(z[k]);
      digest.add(b[k]);
      digest.add(c[k]);
      digest.add(s[k]);
      digest.add(i[k]);
      digest.add(l[k]);
      digest.add(f[k]);
      digest.add(d[k]);
    }
    digest.add(z.length + b.clone().length + d.clone().length);
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (long value : Edges.LONGS) {
      for (int i = 0; i < 120; i++) {
        exercise(digest, i % 19, value);
      }
      digest.print("value " + value);
    }
  }
}
