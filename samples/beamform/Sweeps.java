// The three sweeps of Table 5.1 in Moore's thesis on Vforce: the whole beamformer's modelled speed-up over Java alone.
// Usage: Sweeps [CHART.json [POINTS]], where POINTS cuts each sweep short.
//
// As in the thesis, a run has 2^20 steps. Every frame takes the same modelled time, so one stands for all.

import ferry.Async;
import ferry.Chart;
import ferry.Mapping;
import ferry.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

public class Sweeps {
  private record Setting(int beams, int sensors, int period, int history) {}

  private record Sweep(String name, int first, int last, IntFunction<Setting> setting) {}

  private static final int STEPS = 1 << 20;
  private static final String[] SERIES = {
      "overlapped", "overlapped, with configuration", "in turn", "in turn, with configuration"};
  private static final String NOTE =
      "Shaded: the thesis's ranges on a Cray XD1, 1.22-4.11x without configuration and 1.07-3.85x with it.";
  private static final List<Sweep> SWEEPS =
      List.of(new Sweep("beams", 1, 128, beams -> new Setting(beams, 32, 2048, 1024)),
          new Sweep("sensors", 4, 64, sensors -> new Setting(32, sensors, 4096, 256)),
          new Sweep("period", 1024, 32768, period -> new Setting(16, 16, period, 512)));

  /** In the order of {@link #SERIES}. */
  private static double[] speedUps(Setting setting, Async device) throws InterruptedException, ExecutionException {
    Scene scene = new Scene(setting.sensors());
    Beamformer former = new Beamformer(scene, setting.beams(), setting.period(), setting.history());
    Beamformer.Frame current = former.newFrame();
    Beamformer.Frame next = former.newFrame();
    scene.listen(0, current.samples);
    Runnable apply = current::apply;
    double[] onKernel = new double[1];
    Runnable timedApply = () -> onKernel[0] = secondsFor(apply);
    Runnable adapt = () -> former.adapt(current, next);

    Mapping.restore(Beamformer.class, "apply");
    double inJava = secondsFor(apply);
    Mapping.offload(Beamformer.class, "apply", "beamform");
    double began = Platform.seconds();
    Future<Void> applying = device.start(timedApply);
    double adapting = secondsFor(adapt);
    applying.get();
    double overlapped = Platform.seconds() - began;

    double alone = inJava + adapting;
    double inTurn = onKernel[0] + adapting;
    double loading = Platform.reconfigurationSeconds() * setting.period() / STEPS;
    return new double[] {
        alone / overlapped, alone / (overlapped + loading), alone / inTurn, alone / (inTurn + loading)};
  }

  private static double secondsFor(Runnable work) {
    double began = Platform.seconds();
    work.run();
    return Platform.seconds() - began;
  }

  public static void main(String[] args) throws InterruptedException, ExecutionException, IOException {
    if (!Platform.isAttached() || args.length > 2 || args.length == 2 && !args[1].matches("[1-9]")) {
      System.err.println("usage: vm run --platform=xd1 Sweeps.java [CHART.json [POINTS]]");
      System.exit(2);
    }
    int mostPoints = args.length == 2 ? Integer.parseInt(args[1]) : Integer.MAX_VALUE;
    Chart chart = new Chart("Modelled speed-up of the whole beamformer on " + Platform.name(), NOTE);
    System.out.printf("%-14s %10s %10s %10s %10s%n", "", "overlapped", "+ loading", "in turn", "+ loading");
    try (Async device = new Async()) {
      for (Sweep sweep : SWEEPS) {
        Chart.Panel panel = chart.panel("By " + sweep.name(), Chart.Type.LINE, Chart.Basis.MODELLED);
        panel.axis(Chart.Axis.X, sweep.name(), true).axis(Chart.Axis.Y, "speed-up", false);
        panel.band(Chart.Axis.Y, 1.22, 4.11, "").band(Chart.Axis.Y, 1.07, 3.85, "");
        for (int value = sweep.first(), points = 0; value <= sweep.last() && points < mostPoints;
            value *= 2, points++) {
          double[] gains = speedUps(sweep.setting().apply(value), device);
          for (int series = 0; series < SERIES.length; series++) {
            panel.point(SERIES[series], value, gains[series]);
          }
          System.out.printf(Locale.ROOT, "%-8s %5d %10.2f %10.2f %10.2f %10.2f%n", sweep.name(), value, gains[0],
              gains[1], gains[2], gains[3]);
        }
      }
    }
    Path file = Path.of(args.length > 0 ? args[0] : "sweeps.json");
    chart.write(file);
    System.out.println("wrote " + file);
  }
}
