// Tints an ARGB image brown, in place.
// map: Sepia.apply

import java.util.Arrays;
import java.util.Random;

public class Sepia {
  private final float strength;

  Sepia(float strength) {
    this.strength = strength;
  }

  private int blend(int original, float tinted) {
    return Math.min(255, Math.round(original + strength * (tinted - original)));
  }

  void apply(int[] pixels) {
    for (int i = 0; i < pixels.length; i++) {
      int red = pixels[i] >> 16 & 0xff;
      int green = pixels[i] >> 8 & 0xff;
      int blue = pixels[i] & 0xff;
      float grey = 0.3f * red + 0.59f * green + 0.11f * blue;
      pixels[i] = pixels[i] & 0xff000000 | blend(red, 1.3f * grey) << 16 | blend(green, 1.1f * grey) << 8
          | blend(blue, 0.8f * grey);
    }
  }

  public static void main(String[] args) {
    Random random = new Random(22);
    for (int n : new int[] {8000, 5003}) {
      int[] pixels = random.ints(n).toArray();
      new Sepia(random.nextFloat()).apply(pixels);
      System.out.println(Arrays.hashCode(pixels));
    }
  }
}
