// The experiment of Faes, Christiaens and Stroobandt, "Mobility of Data in Distributed Hybrid Computing Systems": one
// process moves align() and its substitution matrix between the host and the FPGA, and measures each combination.

import ferry.Chart;
import ferry.Mapping;
import ferry.Memory;
import ferry.Placement;
import ferry.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

public class Phases {
  record Phase(String name, Memory computation, Memory data) {}

  private static final List<Phase> PHASES =
      List.of(new Phase("A", Memory.HOST, Memory.HOST), new Phase("B", Memory.FPGA, Memory.HOST),
          new Phase("C", Memory.FPGA, Memory.FPGA), new Phase("D", Memory.HOST, Memory.FPGA));
  private static final int BATCHES = 8; // In each phase. Every batch aligns the same pairs.
  private static final List<Protein> PROTEINS = SyntheticProteins.families(2, 2, 150);
  private static final int CALLS = PROTEINS.size() * (PROTEINS.size() - 1) / 2;

  private static int totalScore() {
    int total = 0;
    for (int i = 0; i < PROTEINS.size(); i++) {
      for (int j = 0; j < i; j++) {
        total += Align.align(PROTEINS.get(i).residues(), PROTEINS.get(j).residues(), Blosum62.MATRIX, 11, 1);
      }
    }
    return total;
  }

  private static void enter(Phase phase, String kernel) {
    if (phase.computation() == Memory.FPGA) {
      Mapping.offload(Align.class, "align", kernel);
    } else {
      Mapping.restore(Align.class, "align");
    }
    Placement.preferReachable(Blosum62.MATRIX, phase.data());
    System.gc();
  }

  private static void draw(Chart.Panel panel, Phase phase, Memory data, double[] rates) {
    int first = PHASES.indexOf(phase) * BATCHES;
    String caption = phase.name() + ": runs on " + phase.computation() + ", data on " + data;
    panel.band(Chart.Axis.X, first, first + BATCHES, caption);
    for (int batch = 0; batch < BATCHES; batch++) {
      String label = batch == BATCHES - 1 ? String.format(Locale.ROOT, "%,.1f", rates[batch]) : "";
      panel.point("calls", first + batch, rates[batch], label);
    }
    panel.point("calls", first + BATCHES, rates[BATCHES - 1]);
  }

  public static void main(String[] args) throws IOException {
    if (!Platform.isAttached() || args.length > 2) {
      System.err.println("usage: vm run --platform=stratix-pci Phases.java [CHART.json [KERNEL]]");
      System.exit(2);
    }
    Path figure = Path.of(args.length > 0 ? args[0] : "phases.json");
    String kernel = args.length > 1 ? args[1] : "smith-waterman";

    Chart chart = new Chart("Calls of align() per modelled second on " + Platform.name(), "");
    Chart.Panel panel = chart.panel("The four phases", Chart.Type.STEP, Chart.Basis.MODELLED);
    panel.axis(Chart.Axis.X, "batches of " + CALLS + " calls", false).axis(Chart.Axis.Y, "calls per second", false);
    System.out.println("phase  computation  data  calls per modelled second  total score");
    for (Phase phase : PHASES) {
      enter(phase, kernel);
      double[] rates = new double[BATCHES];
      int score = 0;
      for (int batch = 0; batch < BATCHES; batch++) {
        double start = Platform.seconds();
        score = totalScore();
        rates[batch] = CALLS / (Platform.seconds() - start);
      }
      // Where the data is, which a policy other than `hints` decides for itself.
      Memory data = Placement.of(Blosum62.MATRIX);
      System.out.printf(Locale.ROOT, "%-5s  %-11s  %-4s  %25.1f  %11d%n", phase.name(), phase.computation(), data,
          rates[BATCHES - 1], score);
      draw(panel, phase, data, rates);
    }
    chart.write(figure);
  }
}
