import ferry.Offload;
import ferry.Requires;

final class Fourier {
  /** The forward transform, unscaled. The length is a power of two. */
  @Offload("auto:fft,fftw")
  @Requires(error = 1e-3)
  static void fft(float[] re, float[] im) {
    int points = re.length;
    if (Integer.bitCount(points) != 1 || im.length != points) {
      throw new IllegalArgumentException("re and im must have the same length, a power of two");
    }
    for (int i = 1; i < points; i++) {
      int j = Integer.reverse(i) >>> Integer.numberOfLeadingZeros(points) + 1;
      if (i < j) {
        swap(re, i, j);
        swap(im, i, j);
      }
    }
    for (int span = 1; span < points; span *= 2) {
      double stepRe = Math.cos(Math.PI / span);
      double stepIm = -Math.sin(Math.PI / span);
      double twiddleRe = 1;
      double twiddleIm = 0;
      for (int first = 0; first < span; first++) {
        for (int a = first; a < points; a += 2 * span) {
          int b = a + span;
          float turnedRe = (float) (re[b] * twiddleRe - im[b] * twiddleIm);
          float turnedIm = (float) (re[b] * twiddleIm + im[b] * twiddleRe);
          re[b] = re[a] - turnedRe;
          im[b] = im[a] - turnedIm;
          re[a] += turnedRe;
          im[a] += turnedIm;
        }
        double nextRe = twiddleRe * stepRe - twiddleIm * stepIm;
        twiddleIm = twiddleRe * stepIm + twiddleIm * stepRe;
        twiddleRe = nextRe;
      }
    }
  }

  /** The same in double precision and by another route, as real and imaginary parts. */
  static double[][] reference(float[] re, float[] im) {
    return reference(re, im, 0, 1);
  }

  private static double[][] reference(float[] re, float[] im, int first, int stride) {
    int half = re.length / stride / 2;
    if (half == 0) {
      return new double[][] {{re[first]}, {im[first]}};
    }
    double[][] even = reference(re, im, first, 2 * stride);
    double[][] odd = reference(re, im, first + stride, 2 * stride);
    double[][] whole = new double[2][2 * half];
    for (int k = 0; k < 2 * half; k++) {
      double cosine = Math.cos(Math.PI * k / half);
      double sine = Math.sin(Math.PI * k / half);
      whole[0][k] = even[0][k % half] + odd[0][k % half] * cosine + odd[1][k % half] * sine;
      whole[1][k] = even[1][k % half] + odd[1][k % half] * cosine - odd[0][k % half] * sine;
    }
    return whole;
  }

  /** The largest difference, as a share of the reference's largest value. */
  static double error(double[][] reference, float[] re, float[] im) {
    double largest = Double.MIN_NORMAL;
    double difference = 0;
    for (int k = 0; k < re.length; k++) {
      largest = Math.max(largest, Math.max(Math.abs(reference[0][k]), Math.abs(reference[1][k])));
      difference = Math.max(difference, Math.max(Math.abs(reference[0][k] - re[k]), Math.abs(reference[1][k] - im[k])));
    }
    return difference / largest;
  }

  private static void swap(float[] values, int i, int j) {
    float kept = values[i];
    values[i] = values[j];
    values[j] = kept;
  }

  private Fourier() {}
}
