// Sharpens a PNG image. With an FPGA attached, apply() runs on a kernel that streams one pixel in each cycle.

import ferry.Offload;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import javax.imageio.ImageIO;

public class Sharpen {
  private final int width;

  Sharpen(int width) {
    this.width = width;
  }

  /** Each colour becomes five times itself less its four neighbours. Alpha and the border stay. */
  @Offload("sharpen")
  void apply(int[] src, int[] dst) {
    for (int at = 0; at < src.length; at++) {
      boolean onBorder = at < width || at >= src.length - width || at % width == 0 || at % width == width - 1;
      dst[at] =
          onBorder ? src[at] : src[at] & 0xFF000000 | colour(src, at, 16) | colour(src, at, 8) | colour(src, at, 0);
    }
  }

  private int colour(int[] src, int at, int shift) {
    int level = 5 * (src[at] >> shift & 0xFF) - (src[at - 1] >> shift & 0xFF) - (src[at + 1] >> shift & 0xFF)
        - (src[at - width] >> shift & 0xFF) - (src[at + width] >> shift & 0xFF);
    return Math.max(0, Math.min(level, 0xFF)) << shift;
  }

  /** Soft rings, which sharpening makes visibly harder. */
  private static BufferedImage testCard() {
    BufferedImage image = new BufferedImage(320, 240, BufferedImage.TYPE_INT_RGB);
    for (int y = 0; y < image.getHeight(); y++) {
      for (int x = 0; x < image.getWidth(); x++) {
        int ring = Math.abs(((x - 160) * (x - 160) + (y - 120) * (y - 120)) / 8 % 256 - 128);
        image.setRGB(x, y, (64 + ring) << 16 | (x / 4 + ring) << 8 | (y / 2 + ring));
      }
    }
    return image;
  }

  private static void sharpen(File input, File output) throws IOException {
    BufferedImage image = input.isFile() ? ImageIO.read(input) : null;
    if (image == null) {
      throw new IOException(input + (input.isFile() ? " is not a PNG image" : ": no such file"));
    }
    int width = image.getWidth();
    int height = image.getHeight();
    int[] pixels = image.getRGB(0, 0, width, height, null, 0, width);
    int[] sharpened = new int[pixels.length];
    new Sharpen(width).apply(pixels, sharpened);

    BufferedImage result = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
    result.setRGB(0, 0, width, height, sharpened, 0, width);
    ImageIO.write(result, "png", output);
    System.out.printf("%s: %s x %s pixels, checksum %08x%n", output, width, height, Arrays.hashCode(sharpened));
  }

  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    if (args.length != 0 && args.length != 2) {
      System.err.println("usage: Sharpen [INPUT.png OUTPUT.png]");
      System.exit(2);
    }
    try {
      if (args.length == 0) {
        args = new String[] {"test-card.png", "test-card-sharpened.png"};
        ImageIO.write(testCard(), "png", new File(args[0]));
      }
      sharpen(new File(args[0]), new File(args[1]));
    } catch (IOException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }
}
