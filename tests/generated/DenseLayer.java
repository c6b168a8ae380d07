// Applies a layer of a neural network whose weights are too many for a cache, so each thread streams its own row.
// map: DenseLayer.apply

import java.util.Arrays;
import java.util.Random;

public class DenseLayer {
  static float[] apply(float[] weights, float[] bias, float[] input) {
    float[] output = bias.clone();
    for (int i = 0; i < output.length; i++) {
      float sum = output[i];
      for (int k = 0; k < input.length; k++) {
        sum += weights[i * input.length + k] * input[k];
      }
      output[i] = Math.max(sum, 0);
    }
    return output;
  }

  static float[] randomVector(Random random, int length) {
    float[] vector = new float[length];
    for (int i = 0; i < length; i++) {
      vector[i] = random.nextFloat() - 0.5f;
    }
    return vector;
  }

  static void run(Random random, int outputs, int inputs) {
    float[] bias = randomVector(random, outputs);
    float[] output = apply(randomVector(random, outputs * inputs), bias, randomVector(random, inputs));
    System.out.println(Arrays.hashCode(output) + " " + Arrays.hashCode(bias));
  }

  public static void main(String[] args) {
    Random random = new Random(9);
    run(random, 96, 1024);
    run(random, 37, 201);
  }
}
