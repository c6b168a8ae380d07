// Iterative proportional fitting scales a table of trade flows towards known export and import totals. Each pass is a
// RecursiveTask that rescales the rows and returns their column sums.
// kind: scales

import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;

public class TradeBalance {
  private static final int REGIONS = 1400;
  private static final int PASSES = 1200;
  private static final int ROWS_PER_TASK = 100;

  private static final class Pass extends RecursiveTask<double[]> {
    private static final long serialVersionUID = 1L;

    private final double[][] flows;
    private final double[] exports;
    private final double[] factors;
    private final int start;
    private final int end;

    Pass(double[][] flows, double[] exports, double[] factors, int start, int end) {
      this.flows = flows;
      this.exports = exports;
      this.factors = factors;
      this.start = start;
      this.end = end;
    }

    @Override
    protected double[] compute() {
      if (end - start <= ROWS_PER_TASK) {
        return computeDirectly();
      }
      int middle = (start + end) >>> 1;
      Pass upper = new Pass(flows, exports, factors, start, middle);
      upper.fork();
      double[] sums = new Pass(flows, exports, factors, middle, end).compute();
      double[] upperSums = upper.join();
      for (int j = 0; j < sums.length; j++) {
        sums[j] += upperSums[j];
      }
      return sums;
    }

    private double[] computeDirectly() {
      double[] sums = new double[factors.length];
      for (int i = start; i < end; i++) {
        double[] row = flows[i];
        double total = 0;
        for (int j = 0; j < row.length; j++) {
          total += row[j] * factors[j];
        }
        double scale = exports[i] / total;
        for (int j = 0; j < row.length; j++) {
          row[j] *= factors[j] * scale;
          sums[j] += row[j];
        }
      }
      return sums;
    }
  }

  public static void main(String[] args) {
    double[][] flows = new double[REGIONS][REGIONS];
    double[] exports = new double[REGIONS];
    double[] imports = new double[REGIONS];
    for (int i = 0; i < REGIONS; i++) {
      exports[i] = 500 + i + i * 37 % 200;
      imports[REGIONS - 1 - i] = exports[i];
      for (int j = 0; j < REGIONS; j++) {
        double distance = 1 + Math.abs(i - j);
        flows[i][j] = 1 / (distance * distance * distance);
      }
    }

    double[] factors = new double[REGIONS];
    Arrays.fill(factors, 1);
    double gap = 0;
    for (int pass = 0; pass < PASSES; pass++) {
      double[] sums = ForkJoinPool.commonPool().invoke(new Pass(flows, exports, factors, 0, REGIONS));
      gap = 0;
      for (int j = 0; j < REGIONS; j++) {
        factors[j] = imports[j] / sums[j];
        gap += Math.abs(imports[j] - sums[j]);
      }
    }

    double domestic = 0;
    for (int i = 0; i < REGIONS; i++) {
      domestic += flows[i][i];
    }
    System.out.println("domestic trade " + domestic + ", remaining gap " + gap);
  }
}
