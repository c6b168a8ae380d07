package ferry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** The data of a figure, written as JSON for {@code vm report} to draw. Not safe for use by several threads. */
public final class Chart {
  /** How a panel draws its series. Only {@code BAR} takes text for x. */
  public enum Type { LINE, STEP, POINTS, BAR }

  /** Where a panel's numbers come from. Modelled ones are drawn dashed or hatched. */
  public enum Basis { MEASURED, COUNTED, MODELLED }

  /** An axis of a panel. */
  public enum Axis { X, Y }

  /** One pair of axes. Each method returns the panel. */
  public static final class Panel {
    private final Map<String, Object> fields = new LinkedHashMap<>();
    private final Map<String, List<Object>> pointsBySeries = new LinkedHashMap<>();
    private final List<Object> series = new ArrayList<>();
    private final List<Object> bands = new ArrayList<>();
    private final List<Object> marks = new ArrayList<>();

    private Panel(String title, Type type, Basis basis) {
      fields.putAll(object("title", title, "type", type, "basis", basis));
      fields.putAll(object("series", series, "bands", bands, "marks", marks));
    }

    /** Names an axis, and says whether it is logarithmic. */
    public Panel axis(Axis axis, String label, boolean log) {
      fields.put(nameOf(axis), object("label", label, "log", log));
      return this;
    }

    /** Adds a point to the series of that name. If y is not finite, there is a gap. */
    public Panel point(String seriesName, Object x, double y) {
      return point(seriesName, x, y, "");
    }

    /** Adds a point with a label, which is shown even where there is a gap. */
    public Panel point(String seriesName, Object x, double y, String label) {
      if (!pointsBySeries.containsKey(seriesName)) {
        pointsBySeries.put(seriesName, new ArrayList<>());
        series.add(object("name", seriesName, "points", pointsBySeries.get(seriesName)));
      }
      pointsBySeries.get(seriesName).add(List.of(x, y, label));
      return this;
    }

    /** Shades a range of an axis. */
    public Panel band(Axis axis, double from, double to, String label) {
      bands.add(object("axis", axis, "from", from, "to", to, "label", label));
      return this;
    }

    /** Draws a line at a value of an axis. */
    public Panel mark(Axis axis, double at, String label) {
      marks.add(object("axis", axis, "at", at, "label", label));
      return this;
    }
  }

  private final Map<String, Object> fields;
  private final List<Object> panels = new ArrayList<>();

  /** The note goes under the title, and may be empty. */
  public Chart(String title, String note) {
    fields = object("schema", 1, "kind", "chart", "title", title, "note", note, "panels", panels);
  }

  /** Adds an empty panel. Its title may be empty. */
  public Panel panel(String title, Type type, Basis basis) {
    Panel panel = new Panel(title, type, basis);
    panels.add(panel.fields);
    return panel;
  }

  /** Creates or replaces the file. The name of a picture or a page is refused, since the file would be neither. */
  public void write(Path file) throws IOException {
    if (file.toString().matches("(?is).*\\.(svg|png|pdf|html)")) {
      throw new IOException(file + ": a chart is written as JSON; name a .json file, and draw it with vm report");
    }
    Files.writeString(file, json(fields).concat("\n"));
  }

  private static Map<String, Object> object(Object... keysAndValues) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return object;
  }

  private static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static String json(Object value) {
    if (value instanceof Map<?, ?> object) {
      StringJoiner text = new StringJoiner(", ", "{", "}");
      for (Map.Entry<?, ?> entry : object.entrySet()) {
        text.add(String.join(": ", json(entry.getKey()), json(entry.getValue())));
      }
      return text.toString();
    }
    if (value instanceof List<?> list) {
      StringJoiner text = new StringJoiner(", ", "[", "]");
      for (Object element : list) {
        text.add(json(element));
      }
      return text.toString();
    }
    if (value == null || value instanceof Number number && !Double.isFinite(number.doubleValue())) {
      return "null";
    }
    if (value instanceof Number || value instanceof Boolean) {
      return value.toString();
    }
    return quoted(value instanceof Enum<?> constant ? nameOf(constant) : value.toString());
  }

  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char letter : text.toCharArray()) {
      if (letter < ' ' || letter > '~' || letter == '"' || letter == '\\') {
        quoted.append(String.format("\\u%04x", (int) letter));
      } else {
        quoted.append(letter);
      }
    }
    return quoted.append('"').toString();
  }
}
