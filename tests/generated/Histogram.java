// Counts how many samples fall into each of some equal bins.
// map: Histogram.count

import java.util.Arrays;
import java.util.Random;

public class Histogram {
  static int[] count(double[] samples, double low, double high, int bins) {
    int[] counts = new int[bins];
    double scale = bins / (high - low);
    for (double sample : samples) {
      if (sample >= low && sample < high) {
        counts[Math.min((int) ((sample - low) * scale), bins - 1)]++;
      }
    }
    return counts;
  }

  public static void main(String[] args) {
    Random random = new Random(25);
    for (int bins : new int[] {64, 5, 301}) {
      double[] samples = new double[5000 + 10 * bins];
      for (int i = 0; i < samples.length; i++) {
        samples[i] = random.nextDouble() + random.nextDouble();
      }
      System.out.println(Arrays.hashCode(count(samples, 0.25, 1.9, bins)));
    }
  }
}
