// Counts, for each pixel, the steps that its point takes to escape from the Mandelbrot set.
// map: Mandelbrot.render

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Mandelbrot {
  static int escapeTime(double cx, double cy, int limit) {
    double x = 0;
    double y = 0;
    int steps = 0;
    while (steps < limit && x * x + y * y <= 4) {
      double nextX = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = nextX;
      steps++;
    }
    return steps;
  }

  static void render(int[] image, int width, int height, double left, double top, double pixelSize, int limit) {
    for (int row = 0; row < height; row++) {
      for (int column = 0; column < width; column++) {
        image[row * width + column] = escapeTime(left + column * pixelSize, top + row * pixelSize, limit);
      }
    }
  }

  public static void main(String[] args) {
    Random random = new Random(30);
    boolean large = List.of(args).contains("large");
    int[] sizes = {28, 23};
    for (int round = 0; round < (large ? 12 : sizes.length); round++) {
      int width = large ? 128 : sizes[round];
      int height = width * 3 / 4;
      int[] image = new int[width * height];
      render(image, width, height, -2.1 + 0.1 * random.nextDouble(), -1.1, 3.0 / width, large ? 256 : 50);
      System.out.println(Arrays.hashCode(image));
    }
  }
}
