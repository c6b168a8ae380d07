// Prices an option by simulation, with Math.log, exp, sin and cos.
// group: numeric

import java.util.SplittableRandom;

public class MonteCarlo {
  static double payoff(double normal) {
    return Math.max(100 * Math.exp(0.03 + 0.2 * normal) - 105, 0);
  }
  static long iterate(int paths) {
    SplittableRandom random = new SplittableRandom(6);
    double sum = 0;
    for (int i = 0; i < paths; i++) {
      double radius = Math.sqrt(-2 * Math.log(1 - random.nextDouble()));
      double angle = 2 * Math.PI * random.nextDouble();
      sum += payoff(radius * Math.cos(angle)) + payoff(radius * Math.sin(angle));
    }
    return Math.round(sum / paths * 1e6); // Rounded, because the last bits of Math's results may differ between JVMs.
  }
  public static void main(String[] args) {
    Harness.run(args, 250000, MonteCarlo::iterate);
  }
}
