// Three objects and three collections, small enough to follow each object through the trace.

import ferry.Memory;
import ferry.Placement;

public class Boxes {
  record Box(String name, Box next) {}

  private static Box first = new Box("first", new Box("second", new Box("third", null)));

  private static void collect(String step) {
    System.gc();
    StringBuilder line = new StringBuilder(step + ":");
    for (Box box = first; box != null; box = box.next()) {
      line.append(" " + box.name() + "=" + Placement.of(box));
    }
    System.out.println(line);
  }

  public static void main(String[] args) {
    collect("no hints");

    Placement.preferReachable(first.next(), Memory.FPGA);
    collect("the second and what it reaches prefer the FPGA");

    first = first.next();
    Placement.prefer(first, Memory.HOST);
    collect("the first is dropped, and the second prefers the host");
  }
}
