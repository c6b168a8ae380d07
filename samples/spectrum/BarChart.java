// Draws counts as labelled bars on a logarithmic scale, in SVG. An infinite count gets no bar.

import java.util.Locale;
import java.util.Map;

final class BarChart {
  private static final int PITCH = 70;
  private static final int BASE = 250;
  private static final int TALLEST = 190;

  static String svg(String title, Map<Integer, Double> counts) {
    int width = PITCH * (counts.size() + 1);
    double largest = counts.values().stream().filter(Double::isFinite).reduce(10.0, Math::max);
    StringBuilder svg = new StringBuilder(
        format("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>%n",
            width, BASE + 30));
    svg.append("<rect width='100%' height='100%' fill='white'/>\n").append(text(width / 2, 22, title));
    int x = PITCH;
    for (Map.Entry<Integer, Double> bar : counts.entrySet()) {
      double count = bar.getValue();
      int height = Double.isFinite(count) ? (int) (TALLEST * Math.log1p(count) / Math.log1p(largest)) : 0;
      svg.append(format("<path d='M%d %dv-%d' stroke='#1f5fa8' stroke-width='44'/>%n", x, BASE, height));
      svg.append(text(x, BASE - height - 6, Double.isFinite(count) ? format("%,.0f", count) : "never"));
      svg.append(text(x, BASE + 18, format("%,d", bar.getKey())));
      x += PITCH;
    }
    return svg.append("</svg>\n").toString();
  }

  private static String text(int x, int y, String text) {
    return format(
        "<text x='%d' y='%d' text-anchor='middle'>%s</text>%n", x, y, text.replace("&", "&amp;").replace("<", "&lt;"));
  }

  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  private BarChart() {}
}
