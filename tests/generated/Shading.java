// Lights the points of a floor from a lamp, with a small class of vectors.
// map: Shading.shade

import java.util.Arrays;
import java.util.Random;

public class Shading {
  record Vec(float x, float y, float z) {
    Vec minus(Vec other) {
      return new Vec(x - other.x, y - other.y, z - other.z);
    }

    Vec times(float factor) {
      return new Vec(x * factor, y * factor, z * factor);
    }

    float dot(Vec other) {
      return x * other.x + y * other.y + z * other.z;
    }

    Vec normalized() {
      return times(1 / (float) Math.sqrt(dot(this)));
    }
  }

  static void shade(float[] points, Vec lamp, float[] brightness) {
    Vec up = new Vec(0, 0.6f, 0.8f);
    for (int i = 0; i < brightness.length; i++) {
      Vec point = new Vec(points[3 * i], points[3 * i + 1], points[3 * i + 2]);
      brightness[i] = Math.max(0, lamp.minus(point).normalized().dot(up));
    }
  }

  public static void main(String[] args) {
    Random random = new Random(36);
    for (int n : new int[] {5000, 5431}) {
      float[] points = new float[3 * n];
      for (int i = 0; i < points.length; i++) {
        points[i] = 10 * random.nextFloat();
      }
      float[] brightness = new float[n];
      shade(points, new Vec(5, 4 + random.nextFloat(), 8), brightness);
      System.out.println(Arrays.hashCode(brightness));
    }
  }
}
