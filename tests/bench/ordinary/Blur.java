// Blurs an image again and again. Each pass is a fork/join task that halves its range of rows.
// kind: scales

import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;

public class Blur {
  static final int HEIGHT = 1024;
  static final int WIDTH = 1024;
  static final int RADIUS = 3;
  static final int PASSES = 230;
  static final int ROWS_PER_TASK = 32;

  @SuppressWarnings("serial")
  static class Pass extends RecursiveAction {
    private final float[][] source;
    private final float[][] target;
    private final int firstRow;
    private final int endRow;

    Pass(float[][] source, float[][] target, int firstRow, int endRow) {
      this.source = source;
      this.target = target;
      this.firstRow = firstRow;
      this.endRow = endRow;
    }

    @Override
    protected void compute() {
      if (endRow - firstRow > ROWS_PER_TASK) {
        int middle = (firstRow + endRow) / 2;
        invokeAll(new Pass(source, target, firstRow, middle), new Pass(source, target, middle, endRow));
        return;
      }
      for (int y = firstRow; y < endRow; y++) {
        for (int x = RADIUS; x < WIDTH - RADIUS; x++) {
          target[y][x] = meanAround(y, x);
        }
      }
    }

    private float meanAround(int y, int x) {
      float sum = 0;
      for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
          sum += source[y + dy][x + dx];
        }
      }
      return sum / ((2 * RADIUS + 1) * (2 * RADIUS + 1));
    }
  }

  public static void main(String[] args) {
    Random random = new Random(5);
    float[][] image = new float[HEIGHT][WIDTH];
    float[][] spare = new float[HEIGHT][];
    for (int y = 0; y < HEIGHT; y++) {
      for (int x = 0; x < WIDTH; x++) {
        image[y][x] = random.nextInt(256);
      }
      spare[y] = image[y].clone();
    }

    ForkJoinPool pool = new ForkJoinPool();
    for (int pass = 0; pass < PASSES; pass++) {
      pool.invoke(new Pass(image, spare, RADIUS, HEIGHT - RADIUS));
      float[][] blurred = spare;
      spare = image;
      image = blurred;
    }

    double brightness = 0;
    for (float[] row : image) {
      for (float pixel : row) {
        brightness += pixel;
      }
    }
    System.out.println("mean brightness " + brightness / (HEIGHT * WIDTH));
  }
}
