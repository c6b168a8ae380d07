// An adaptive time-domain beamformer. The kernel applies one frame's weights while Java finds those of the next.

import ferry.Async;
import ferry.Offload;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

public class Beamformer {
  final class Frame {
    final float[] samples = new float[2 * (period + scene.longestDelay()) * scene.sensors];
    final float[] weights = new float[steering.length];
    final float[] output = new float[2 * period * beams];

    void apply() {
      Beamformer.apply(samples, delays, weights, output, scene.sensors, beams, period);
    }
  }

  private final Scene scene;
  private final int beams;
  private final int period;
  private final int history;
  private final int[] delays;
  private final float[] steering; // What is left of a wave's phase at each sensor after its whole steps of delay.
  private final WeightSolver solver;

  /** The first beam looks at the signal, and the others fan out from there. */
  Beamformer(Scene scene, int beams, int period, int history) {
    this.scene = scene;
    this.beams = beams;
    this.period = period;
    this.history = history;
    solver = new WeightSolver(scene.sensors);
    delays = new int[beams * scene.sensors];
    steering = new float[2 * delays.length];
    for (int i = 0; i < delays.length; i++) {
      double lag = scene.lag(i % scene.sensors, Scene.SIGNAL_DEGREES - 90.0 * (i / scene.sensors) / beams);
      delays[i] = (int) Math.round(lag);
      steering[2 * i] = (float) Math.cos(Scene.carrierPhase(delays[i] - lag));
      steering[2 * i + 1] = (float) Math.sin(Scene.carrierPhase(delays[i] - lag));
    }
  }

  @Offload("beamform")
  static void apply(float[] samples, int[] delays, float[] weights, float[] output, int sensors, int beams, int steps) {
    for (int step = 0; step < steps; step++) {
      for (int beam = 0; beam < beams; beam++) {
        float re = 0;
        float im = 0;
        for (int sensor = 0, i = beam * sensors; sensor < sensors; sensor++, i++) {
          int at = 2 * ((step + delays[i]) * sensors + sensor);
          re += weights[2 * i] * samples[at] - weights[2 * i + 1] * samples[at + 1];
          im += weights[2 * i] * samples[at + 1] + weights[2 * i + 1] * samples[at];
        }
        output[2 * (step * beams + beam)] = re;
        output[2 * (step * beams + beam) + 1] = im;
      }
    }
  }

  /** A frame with the weights of plain delay and sum. */
  Frame newFrame() {
    Frame frame = new Frame();
    for (int i = 0; i < steering.length; i++) {
      frame.weights[i] = (i % 2 == 0 ? steering[i] : -steering[i]) / scene.sensors;
    }
    return frame;
  }

  /** Finds the weights of `next` from the last samples of `current`. */
  void adapt(Frame current, Frame next) {
    for (int first = 0; first < delays.length; first += scene.sensors) {
      solver.solve(current.samples, period - history, history, delays, steering, first, next.weights);
    }
  }

  /** The power of the signal over that of all else in the first beam, in decibels. */
  private double quality(Frame frame, long firstStep) {
    double rest = 0;
    for (int step = 0; step < period; step++) {
      double phase = Scene.signalPhase(firstStep + step);
      rest += Math.pow(frame.output[2 * step * beams] - Math.cos(phase), 2);
      rest += Math.pow(frame.output[2 * step * beams + 1] - Math.sin(phase), 2);
    }
    return 10 * Math.log10(period / rest);
  }

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    int period = 2048;
    Scene scene = new Scene(16);
    Beamformer former = new Beamformer(scene, 4, period, 256);
    Frame[] frames = {former.newFrame(), former.newFrame()};
    scene.listen(0, frames[0].samples);
    try (Async device = new Async()) {
      for (int number = 0; number < 4; number++) {
        Frame current = frames[number % 2];
        Frame next = frames[1 - number % 2];
        Future<Void> applying = device.start(current::apply);
        former.adapt(current, next);
        scene.listen((number + 1L) * period, next.samples);
        applying.get();
        System.out.printf(Locale.ROOT, "frame %d, %s weights: the signal is %+.1f dB over all else%n", number,
            number == 0 ? "fixed" : "adapted", former.quality(current, (long) number * period));
      }
    }
  }
}
