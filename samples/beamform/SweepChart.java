// Draws the sweeps side by side in SVG, over the ranges that the thesis measured.

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

final class SweepChart {
  /** The swept value doubles from one point to the next. */
  record Panel(String name, int first, List<double[]> points) {}

  static final String[] SERIES = {
      "overlapped", "overlapped, with configuration", "in turn", "in turn, with configuration"};
  private static final double[][] THESIS_RANGES = {{1.22, 4.11}, {1.07, 3.85}};
  private static final int LEFT = 50;
  private static final int TOP = 40;
  private static final int WIDTH = 270;
  private static final int GAP = 20;
  private static final int HEIGHT = 280;

  private final StringBuilder svg = new StringBuilder();
  private final int highest;

  private SweepChart(double largest) {
    highest = (int) Math.max(largest, THESIS_RANGES[0][1]) + 1;
  }

  static String svg(String title, List<Panel> panels) {
    SweepChart chart = new SweepChart(
        panels.stream().flatMap(panel -> panel.points().stream()).flatMapToDouble(Arrays::stream).max().orElse(1));
    int right = LEFT + panels.size() * (WIDTH + GAP);
    chart.add("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>",
        right, TOP + HEIGHT + 100);
    chart.add("<rect width='100%%' height='100%%' fill='white'/>");
    chart.text(right / 2.0, 22, "middle", title);
    for (int value = 0; value <= chart.highest; value++) {
      chart.text(LEFT - 8, chart.y(value) + 4, "end", value + "x");
    }
    for (int i = 0; i < panels.size(); i++) {
      chart.draw(panels.get(i), LEFT + i * (WIDTH + GAP));
    }
    for (int series = 0; series < SERIES.length; series++) {
      int x = LEFT + 215 * series;
      chart.add("<path d='M%d %dh24' %s/>", x, TOP + HEIGHT + 60, stroke(series));
      chart.text(x + 30, TOP + HEIGHT + 64, "start", SERIES[series]);
    }
    chart.text(LEFT, TOP + HEIGHT + 86, "start",
        "Shaded: the thesis's ranges on a Cray XD1, 1.22-4.11x without configuration and 1.07-3.85x with it");
    chart.add("</svg>");
    return chart.svg.toString();
  }

  private void draw(Panel panel, int left) {
    for (double[] range : THESIS_RANGES) {
      add("<path d='M%d %.1fh%dV%.1fH%dz' fill='#888' opacity='0.15'/>", left, y(range[0]), WIDTH, y(range[1]), left);
    }
    for (int value = 0; value <= highest; value++) {
      add("<path d='M%d %.1fh%d' stroke='#ddd'/>", left, y(value), WIDTH);
    }
    double pitch = (double) WIDTH / panel.points().size();
    for (int series = 0; series < SERIES.length; series++) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < panel.points().size(); i++) {
        line.append(
            String.format(Locale.ROOT, "%.1f,%.1f ", left + pitch * (i + 0.5), y(panel.points().get(i)[series])));
      }
      add("<polyline points='%s' fill='none' %s/>", line, stroke(series));
    }
    for (int i = 0; i < panel.points().size(); i++) {
      text(left + pitch * (i + 0.5), TOP + HEIGHT + 16, "middle", String.valueOf(panel.first() << i));
    }
    text(left + WIDTH / 2.0, TOP + HEIGHT + 34, "middle", panel.name());
  }

  private static String stroke(int series) {
    return String.format("stroke='%s' stroke-width='2' stroke-dasharray='%s'", series < 2 ? "#1f5fa8" : "#c8621a",
        series % 2 == 0 ? "none" : "5 3");
  }

  private double y(double value) {
    return TOP + HEIGHT - HEIGHT * value / highest;
  }

  private void text(double x, double y, String anchor, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
    add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, escaped);
  }

  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
