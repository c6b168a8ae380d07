// Draws rates in consecutive sections as one stepped line, in SVG.

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

final class StepChart {
  record Section(String name, String caption, double[] values) {}

  private static final int LEFT = 70;
  private static final int TOP = 80;
  private static final int WIDTH = 760;
  private static final int HEIGHT = 280;

  private final StringBuilder svg = new StringBuilder();

  static String svg(String title, String xLabel, List<Section> sections) {
    StepChart chart = new StepChart();
    chart.add("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>",
        LEFT + WIDTH + 20, TOP + HEIGHT + 40);
    chart.add("<rect width='100%%' height='100%%' fill='white'/>");
    chart.text(LEFT + WIDTH / 2.0, 24, "middle", title);
    chart.text(LEFT + WIDTH / 2.0, TOP + HEIGHT + 26, "middle", xLabel);
    double highest = sections.stream().flatMapToDouble(section -> Arrays.stream(section.values())).max().orElse(1);
    chart.drawLine(sections, chart.drawAxis(highest));
    chart.add("</svg>");
    return chart.svg.toString();
  }

  /** Returns the value at its top. */
  private double drawAxis(double highest) {
    double step = Math.pow(10, Math.floor(Math.log10(highest)));
    if (highest < 2.5 * step) {
      step /= 2;
    }
    int steps = (int) (highest / step) + 1;
    for (int i = 0; i <= steps; i++) {
      double y = TOP + HEIGHT - (double) HEIGHT * i / steps;
      add("<path d='M%d %.1fh%d' stroke='#ddd'/>", LEFT, y, WIDTH);
      text(LEFT - 8, y + 4, "end", number(i * step));
    }
    return steps * step;
  }

  private void drawLine(List<Section> sections, double top) {
    double width = (double) WIDTH / sections.size();
    StringBuilder points = new StringBuilder();
    double x = LEFT;
    for (Section section : sections) {
      add("<path d='M%.1f %dv%d' stroke='#888'/>", x, TOP, HEIGHT);
      text(x + width / 2, TOP - 28, "middle", section.name());
      text(x + width / 2, TOP - 12, "middle", section.caption());
      double y = 0;
      for (double value : section.values()) {
        y = TOP + HEIGHT - HEIGHT * value / top;
        points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
        x += width / section.values().length;
        points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
      }
      text(x - 8, y - 6, "end", number(section.values()[section.values().length - 1]));
    }
    add("<polyline points='%s' fill='none' stroke='#1f5fa8' stroke-width='2'/>", points);
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, value < 10 && value != 0 ? "%.1f" : "%,.0f", value);
  }

  private void text(double x, double y, String anchor, String text) {
    String escaped = text.replace("&", "&amp;").replace("<", "&lt;");
    add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, escaped);
  }

  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }

  private StepChart() {}
}
