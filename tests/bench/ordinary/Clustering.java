// K-means: a parallel stream labels each sample of a list with its nearest centre, and a loop then moves the centres.
// kind: scales

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Clustering {
  static final int SAMPLES = 50_000;
  static final int DIMENSIONS = 12;
  static final int CLUSTERS = 120;
  static final int ROUNDS = 90;

  static class Sample {
    final double[] features;
    int cluster;

    Sample(double[] features) {
      this.features = features;
    }
  }

  static double squaredDistance(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
  }

  static int nearest(double[] features, List<double[]> centres) {
    int best = 0;
    double bestDistance = Double.MAX_VALUE;
    for (int i = 0; i < centres.size(); i++) {
      double distance = squaredDistance(features, centres.get(i));
      if (distance < bestDistance) {
        best = i;
        bestDistance = distance;
      }
    }
    return best;
  }

  static void label(List<Sample> samples, List<double[]> centres) {
    samples.parallelStream().forEach(sample -> sample.cluster = nearest(sample.features, centres));
  }

  static int[] sizes(List<Sample> samples) {
    int[] sizes = new int[CLUSTERS];
    for (Sample sample : samples) {
      sizes[sample.cluster]++;
    }
    return sizes;
  }

  static List<double[]> means(List<Sample> samples) {
    int[] sizes = sizes(samples);
    double[][] means = new double[CLUSTERS][DIMENSIONS];
    for (Sample sample : samples) {
      for (int i = 0; i < DIMENSIONS; i++) {
        means[sample.cluster][i] += sample.features[i] / sizes[sample.cluster];
      }
    }
    return Arrays.asList(means);
  }

  public static void main(String[] args) {
    Random random = new Random(3);
    List<Sample> samples = new ArrayList<>();
    for (int i = 0; i < SAMPLES; i++) {
      samples.add(new Sample(random.doubles(DIMENSIONS).toArray()));
    }

    List<double[]> centres = samples.stream().limit(CLUSTERS).map(sample -> sample.features).toList();
    for (int round = 0; round < ROUNDS; round++) {
      label(samples, centres);
      centres = means(samples);
    }
    System.out.println(Arrays.toString(sizes(samples)));
  }
}
