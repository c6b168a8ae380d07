// Element-wise loops and reductions of every type, at lengths around each vector width and each plausible strip length.
// allow-jit: deoptimized

import java.util.Arrays;

public class VectorisedKernels {
  static void kernels(Digest digest, int n) {
    byte[] bytes = new byte[n];
    short[] shorts = new short[n];
    char[] chars = new char[n];
    int[] ints = new int[n];
    long[] longs = new long[n];
    float[] floats = new float[n];
    for (int i = 0; i < n; i++) {
      ints[i] = i * 0x9E3779B1 + n;
    }
    for (int i = 0; i < n; i++) {
      bytes[i] = (byte) (ints[i] >>> i);
      shorts[i] = (short) (bytes[i] >>> 3);
      chars[i] = (char) (shorts[i] * bytes[i]);
    }
    for (int i = 0; i < n; i++) {
      floats[i] = ints[i] * 4f * (bytes[i] & 3) / (bytes[i] & 1);
    }
    for (int i = n - 1; i >= 0; i--) {
      longs[i] = (int) floats[i] + (long) floats[i] / 3 + Math.abs(ints[i]);
    }
    int smallest = Integer.MAX_VALUE;
    long sum = 0;
    int positives = 0;
    float largest = -0f;
    for (int i = 0; i < n; i++) {
      smallest = Math.min(smallest, ints[i]);
      sum += (bytes[i] & 0xff) * chars[i];
      positives += shorts[i] > 0 ? 1 : 0;
    }
    for (int i = 0; i < n; i++) {
      largest = Math.max(largest, floats[i]);
    }
    digest.add(smallest);
    digest.add(sum);
    digest.add(positives);
    digest.add(largest);
    digest.add(Arrays.hashCode(longs));
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 0; i < 2500; i++) {
      kernels(digest, i % 70);
    }
    digest.print("short");
    for (int size = 128; size <= 32768; size *= 2) {
      for (int n = size - 1; n <= size + 1; n++) {
        kernels(digest, n);
      }
      digest.print("about " + size);
    }
  }
}
