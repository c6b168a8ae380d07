// Waves cross a pond that is stored as one flat array. Each thread owns a strip, and a Phaser keeps them in step.
// kind: scales

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Phaser;

public class Ripples {
  private static final int WIDTH = 1024;
  private static final int HEIGHT = 768;
  private static final int TICKS = 20_000;
  private static final float STIFFNESS = 0.2f;

  private final float[] even = new float[WIDTH * HEIGHT];
  private final float[] odd = new float[WIDTH * HEIGHT];
  private final Phaser phaser = new Phaser(1);

  private class Strip implements Runnable {
    private final int top;
    private final int bottom;

    Strip(int top, int bottom) {
      this.top = top;
      this.bottom = bottom;
      phaser.register();
    }

    @Override
    public void run() {
      for (int tick = 0; tick < TICKS; tick++) {
        if (tick % 2 == 0) {
          advance(even, odd);
        } else {
          advance(odd, even);
        }
        phaser.arriveAndAwaitAdvance();
      }
      phaser.arriveAndDeregister();
    }

    // Replaces the previous surface with the next one.
    private void advance(float[] now, float[] other) {
      for (int y = top; y < bottom; y++) {
        for (int x = 1; x < WIDTH - 1; x++) {
          int at = y * WIDTH + x;
          float pull = now[at - 1] + now[at + 1] + now[at - WIDTH] + now[at + WIDTH] - 4 * now[at];
          other[at] = 2 * now[at] - other[at] + STIFFNESS * pull;
        }
      }
    }
  }

  private void disturb() {
    for (int y = 1; y < HEIGHT - 1; y++) {
      for (int x = 1; x < WIDTH - 1; x++) {
        int dx = x % 128 - 64;
        int dy = y % 96 - 48;
        even[y * WIDTH + x] = odd[y * WIDTH + x] = 100f / (20 + dx * dx + dy * dy);
      }
    }
  }

  private void simulate(int strips) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    int rows = HEIGHT - 2;
    for (int s = 0; s < strips; s++) {
      threads.add(new Thread(new Strip(1 + rows * s / strips, 1 + rows * (s + 1) / strips), "strip-" + s));
    }
    threads.forEach(Thread::start);
    phaser.arriveAndDeregister();
    for (Thread thread : threads) {
      thread.join();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Ripples pond = new Ripples();
    pond.disturb();
    pond.simulate(Runtime.getRuntime().availableProcessors());

    double squares = 0;
    float crest = 0;
    for (float level : TICKS % 2 == 0 ? pond.even : pond.odd) {
      squares += level * level;
      crest = Math.max(crest, level);
    }
    System.out.println("highest crest " + crest + ", sum of squares " + squares);
  }
}
