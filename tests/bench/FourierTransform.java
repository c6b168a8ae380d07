// An in-place radix-2 FFT on floats, with a table of twiddle factors.
// group: numeric
public class FourierTransform {
  static final int N = 4096;
  static final float[] COS = new float[N / 2];
  static final float[] SIN = new float[N / 2];
  static {
    for (int i = 0; i < N / 2; i++) {
      COS[i] = (float) StrictMath.cos(-2 * Math.PI * i / N);
      SIN[i] = (float) StrictMath.sin(-2 * Math.PI * i / N);
    }
  }
  static void swap(float[] values, int i, int j) {
    float kept = values[i];
    values[i] = values[j];
    values[j] = kept;
  }
  static void transform(float[] re, float[] im) {
    for (int i = 0; i < N; i++) {
      int j = Integer.reverse(i) >>> Integer.numberOfLeadingZeros(N - 1);
      if (i < j) {
        swap(re, i, j);
        swap(im, i, j);
      }
    }
    for (int half = 1; half < N; half *= 2) {
      int step = N / (2 * half);
      for (int start = 0; start < N; start += 2 * half) {
        for (int k = 0; k < half; k++) {
          int even = start + k;
          int odd = even + half;
          float real = re[odd] * COS[k * step] - im[odd] * SIN[k * step];
          float imaginary = re[odd] * SIN[k * step] + im[odd] * COS[k * step];
          re[odd] = re[even] - real;
          im[odd] = im[even] - imaginary;
          re[even] += real;
          im[even] += imaginary;
        }
      }
    }
  }
  static long iterate(int transforms) {
    float[] re = new float[N];
    float[] im = new float[N];
    long checksum = 0;
    for (int t = 0; t < transforms; t++) {
      for (int i = 0; i < N; i++) {
        re[i] = (i + t) % 17;
        im[i] = 0;
      }
      transform(re, im);
      checksum += Float.floatToIntBits(re[241]);
    }
    return checksum;
  }
  public static void main(String[] args) {
    Harness.run(args, 250, FourierTransform::iterate);
  }
}
