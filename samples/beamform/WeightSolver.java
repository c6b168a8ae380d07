import java.util.Arrays;

/**
 * Finds the weights with the least squared output over a stretch of samples, among those that pass a wave from the
 * beam's own direction unchanged. It solves the normal equations by Cholesky's method.
 */
final class WeightSolver {
  // Added to each sensor's power. It keeps the signal, which is in the samples too, from cancelling itself.
  private static final double LOADING = 20;

  private final int sensors;
  private final double[][] lowerRe;
  private final double[][] lowerIm;
  private final double[] re;
  private final double[] im;

  WeightSolver(int sensors) {
    this.sensors = sensors;
    lowerRe = new double[sensors][sensors];
    lowerIm = new double[sensors][sensors];
    re = new double[sensors];
    im = new double[sensors];
  }

  /** The beam's delays, steering vector and weights start at the complex number `first` of their arrays. */
  void solve(float[] samples, int firstStep, int history, int[] delays, float[] steering, int first, float[] weights) {
    correlate(samples, firstStep, history, delays, first);
    factor();
    substitute(steering, first);
    double gain = 0;
    for (int i = 0; i < sensors; i++) {
      gain += re[i] * steering[2 * (first + i)] + im[i] * steering[2 * (first + i) + 1];
    }
    for (int i = 0; i < sensors; i++) {
      weights[2 * (first + i)] = (float) (re[i] / gain);
      weights[2 * (first + i) + 1] = (float) (-im[i] / gain);
    }
  }

  private void correlate(float[] samples, int firstStep, int history, int[] delays, int first) {
    for (int i = 0; i < sensors; i++) {
      Arrays.fill(lowerRe[i], 0);
      Arrays.fill(lowerIm[i], 0);
      lowerRe[i][i] = LOADING * history;
    }
    for (int step = firstStep; step < firstStep + history; step++) {
      for (int i = 0; i < sensors; i++) {
        int at = 2 * ((step + delays[first + i]) * sensors + i);
        double sampleRe = re[i] = samples[at];
        double sampleIm = im[i] = samples[at + 1];
        double[] rowRe = lowerRe[i];
        double[] rowIm = lowerIm[i];
        for (int j = 0; j <= i; j++) {
          rowRe[j] += sampleRe * re[j] + sampleIm * im[j];
          rowIm[j] += sampleIm * re[j] - sampleRe * im[j];
        }
      }
    }
  }

  private void factor() {
    for (int i = 0; i < sensors; i++) {
      for (int j = 0; j <= i; j++) {
        double sumRe = lowerRe[i][j];
        double sumIm = lowerIm[i][j];
        for (int k = 0; k < j; k++) {
          sumRe -= lowerRe[i][k] * lowerRe[j][k] + lowerIm[i][k] * lowerIm[j][k];
          sumIm -= lowerIm[i][k] * lowerRe[j][k] - lowerRe[i][k] * lowerIm[j][k];
        }
        lowerRe[i][j] = i == j ? Math.sqrt(sumRe) : sumRe / lowerRe[j][j];
        lowerIm[i][j] = i == j ? 0 : sumIm / lowerRe[j][j];
      }
    }
  }

  private void substitute(float[] steering, int first) {
    for (int i = 0; i < sensors; i++) {
      re[i] = steering[2 * (first + i)];
      im[i] = steering[2 * (first + i) + 1];
      for (int k = 0; k < i; k++) {
        re[i] -= lowerRe[i][k] * re[k] - lowerIm[i][k] * im[k];
        im[i] -= lowerRe[i][k] * im[k] + lowerIm[i][k] * re[k];
      }
      re[i] /= lowerRe[i][i];
      im[i] /= lowerRe[i][i];
    }
    for (int i = sensors - 1; i >= 0; i--) {
      for (int k = i + 1; k < sensors; k++) {
        re[i] -= lowerRe[k][i] * re[k] + lowerIm[k][i] * im[k];
        im[i] -= lowerRe[k][i] * im[k] - lowerIm[k][i] * re[k];
      }
      re[i] /= lowerRe[i][i];
      im[i] /= lowerRe[i][i];
    }
  }
}
