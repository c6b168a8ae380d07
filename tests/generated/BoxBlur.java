// Returns a blurred copy of an ARGB image. Pixels beyond the border repeat the nearest one.
// map: BoxBlur.blur

import java.util.Arrays;
import java.util.Random;

public class BoxBlur {
  static int clamp(int value, int low, int high) {
    return Math.max(low, Math.min(value, high));
  }

  static int[] blur(int[] pixels, int width, int height) {
    int[] result = new int[width * height];
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        int red = 0, green = 0, blue = 0;
        for (int dy = -1; dy <= 1; dy++) {
          for (int dx = -1; dx <= 1; dx++) {
            int pixel = pixels[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
            red += (pixel >> 16) & 0xff;
            green += (pixel >> 8) & 0xff;
            blue += pixel & 0xff;
          }
        }
        int alpha = pixels[y * width + x] & 0xff000000;
        result[y * width + x] = alpha | (red / 9) << 16 | (green / 9) << 8 | blue / 9;
      }
    }
    return result;
  }

  public static void main(String[] args) {
    Random random = new Random(21);
    for (int width : new int[] {48, 29}) {
      int height = 25 + random.nextInt(10);
      int[] pixels = random.ints(width * height).toArray();
      System.out.println(Arrays.hashCode(blur(pixels, width, height)));
    }
  }
}
