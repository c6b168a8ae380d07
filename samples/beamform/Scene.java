import java.util.Random;

/**
 * A line of sensors half a wavelength apart, which hears a weak signal, a strong interferer and noise. A sample is a
 * complex number, as two floats.
 */
final class Scene {
  static final double SIGNAL_DEGREES = 20;
  static final double INTERFERER_DEGREES = -25;
  private static final double INTERFERER_AMPLITUDE = 30;
  private static final double NOISE_AMPLITUDE = 0.3;
  private static final double CYCLES_PER_STEP = 0.25;

  final int sensors;
  private final Random random = new Random(1);

  Scene(int sensors) {
    this.sensors = sensors;
  }

  /** In steps: a wave takes at most two from one sensor to the next. */
  int longestDelay() {
    return 2 * (sensors - 1);
  }

  /** How much later than its source a sensor hears a wave. It is the same for every wave in the array's middle. */
  double lag(int sensor, double degrees) {
    return (sensors - 1) + (2 * sensor - (sensors - 1)) * Math.sin(Math.toRadians(degrees));
  }

  static double carrierPhase(double time) {
    return 2 * Math.PI * CYCLES_PER_STEP * time;
  }

  static double signalPhase(double time) {
    return carrierPhase(time) + 2 * Math.sin(time / 200);
  }

  private static double interfererPhase(double time) {
    return carrierPhase(time) + time / 12 + 3 * Math.sin(time / 310);
  }

  /** Fills the array with a row of samples for each step, from `firstStep` on. */
  void listen(long firstStep, float[] samples) {
    for (int i = 0; i < samples.length / 2; i++) {
      long step = firstStep + i / sensors;
      double signal = signalPhase(step - lag(i % sensors, SIGNAL_DEGREES));
      double interferer = interfererPhase(step - lag(i % sensors, INTERFERER_DEGREES));
      samples[2 * i] = (float) (Math.cos(signal) + INTERFERER_AMPLITUDE * Math.cos(interferer) + noise());
      samples[2 * i + 1] = (float) (Math.sin(signal) + INTERFERER_AMPLITUDE * Math.sin(interferer) + noise());
    }
  }

  private double noise() {
    return NOISE_AMPLITUDE * (2 * random.nextDouble() - 1);
  }
}
