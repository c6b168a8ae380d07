// A loop that vectorises for distinct arrays must carry its dependences when the arrays are the same one.
// allow-jit: deoptimized

import java.util.Arrays;

public class ArraysOverlap {
  static void shift(int[] to, int at, int[] from, int start, int count) {
    for (int i = 0; i < count; i++) {
      to[at + i] = from[start + i] + 1;
    }
  }
  static void shift(byte[] to, int at, byte[] from, int start, int count) {
    for (int i = count - 1; i >= 0; i--) {
      to[at + i] += from[start + i] + 1;
    }
  }
  static void smooth(double[] out, double[] in) {
    for (int i = 1; i < in.length - 1; i++) {
      out[i] = (in[i - 1] + in[i + 1]) * 0.5 + 1;
    }
  }
  static void scale(int[] values, int[] factor) {
    for (int i = 0; i < values.length; i++) {
      values[i] += factor[40];
    }
  }
  static void histogram(int[] counts, int[] keys) {
    for (int i = 0; i < keys.length; i++) {
      counts[keys[i] & 63]++;
    }
  }
  public static void main(String[] args) {
    int[] ints = new int[100];
    byte[] bytes = new byte[100];
    double[] doubles = new double[100];
    Digest digest = new Digest();
    for (boolean same : new boolean[] {false, true}) {
      int[] otherInts = same ? ints : new int[100];
      byte[] otherBytes = same ? bytes : new byte[100];
      double[] otherDoubles = same ? doubles : new double[100];
      for (int i = 0; i < 2500; i++) {
        shift(ints, i % 19, otherInts, i / 19 % 19, 80);
        shift(bytes, i % 19, otherBytes, i / 19 % 19, 80);
        smooth(doubles, otherDoubles);
        scale(ints, otherInts);
        histogram(ints, otherInts);
        digest.add(ints[i % 100] + bytes[i % 100]);
        digest.add(doubles[i % 100]);
      }
      digest.print(Arrays.hashCode(ints) + " " + Arrays.hashCode(bytes));
    }
  }
}
