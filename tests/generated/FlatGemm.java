// Multiplies two square matrices that are stored row after row in flat arrays.
// map: FlatGemm.multiply

import java.util.Arrays;
import java.util.Random;

public class FlatGemm {
  static void multiply(float[] a, float[] b, float[] product, int n) {
    for (int row = 0; row < n; row++) {
      for (int column = 0; column < n; column++) {
        float sum = 0;
        for (int k = 0; k < n; k++) {
          sum += a[row * n + k] * b[k * n + column];
        }
        product[row * n + column] = sum;
      }
    }
  }

  public static void main(String[] args) {
    Random random = new Random(10);
    for (int n : new int[] {24, 19}) {
      float[] a = new float[n * n];
      float[] b = new float[n * n];
      for (int i = 0; i < a.length; i++) {
        a[i] = random.nextFloat() - 0.5f;
        b[i] = random.nextFloat() * 10;
      }
      float[] product = new float[n * n];
      multiply(a, b, product, n);
      System.out.println(Arrays.hashCode(product));
    }
  }
}
