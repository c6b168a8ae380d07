// Marks the edges of a grey image with the Sobel operator.
// map: EdgeFilter.edges

import java.util.Arrays;
import java.util.Random;

public class EdgeFilter {
  private final int width;
  private final int height;
  private final byte[] pixels;
  private int threshold = 200;

  EdgeFilter(int width, int height) {
    this.width = width;
    this.height = height;
    pixels = new byte[width * height];
  }

  private int at(int x, int y) {
    return pixels[y * width + x] & 0xff;
  }

  void edges(byte[] out) {
    for (int y = 1; y < height - 1; y++) {
      for (int x = 1; x < width - 1; x++) {
        int gx = at(x + 1, y - 1) + 2 * at(x + 1, y) + at(x + 1, y + 1) - at(x - 1, y - 1) - 2 * at(x - 1, y)
            - at(x - 1, y + 1);
        int gy = at(x - 1, y + 1) + 2 * at(x, y + 1) + at(x + 1, y + 1) - at(x - 1, y - 1) - 2 * at(x, y - 1)
            - at(x + 1, y - 1);
        int strength = Math.abs(gx) + Math.abs(gy);
        out[y * width + x] = (byte) (strength < threshold ? 0 : Math.min(strength / 4, 255));
      }
    }
  }

  public static void main(String[] args) {
    Random random = new Random(20);
    for (int width : new int[] {128, 91}) {
      EdgeFilter image = new EdgeFilter(width, 60 + random.nextInt(20));
      random.nextBytes(image.pixels);
      image.threshold += random.nextInt(100);
      byte[] out = new byte[image.pixels.length];
      image.edges(out);
      System.out.println(Arrays.hashCode(out));
    }
  }
}
