// Objects and boxes that meet at a merge live in registers, yet a trap finds them the same or different as they were.
// expect-jit: deoptimized
// stress-every: 5000
public class MergedObjectsKeepTheirIdentity {
  static final class Point {
    int x;
    byte tag;

    Point(int x) {
      this.x = x;
    }
  }
  static Object kept;

  static int either(int i, boolean looks) {
    Point point = i % 2 == 0 ? new Point(i) : new Point(-i);
    point.tag += i;
    if (looks) {
      kept = point;
    }
    return point.x + point.tag;
  }
  static int aliased(int i, boolean looks) {
    Point first = new Point(i);
    Point chosen = i % 2 == 0 ? first : new Point(7);
    chosen.x++;
    return looks ? (chosen == first ? first.x : -first.x) : chosen.x;
  }
  static int twice(int i, boolean looks) {
    Point left = new Point(1);
    Point right = new Point(2);
    for (int step = 0; step < i % 4; step++) {
      left = right = new Point(left.x + right.x);
      left.x++;
    }
    return looks && left == right ? -right.x : right.x;
  }
  static int boxes(int i, boolean looks) {
    Integer start = i;
    Integer sum = start;
    Long wide = (long) i;
    for (int step = 0; step < i % 3; step++) {
      sum += step;
      wide -= step;
    }
    if (looks) {
      return (sum == start ? 1 : 0) + (sum == Integer.valueOf(sum.intValue()) ? 2 : 0)
          + (wide == Long.valueOf(wide.longValue()) ? 4 : 0);
    }
    return sum + wide.intValue();
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 0; i < 5000; i++) {
      digest.add(either(i, false) + aliased(i, false) + twice(i, false) + boxes(i, false));
    }
    digest.print("warm");
    for (int i : new int[] {-129, -128, 6, 127, 128, 999, 1001}) {
      System.out.println(either(i, true) + " " + ((Point) kept).tag + " " + aliased(i, true) + " " + twice(i, true)
          + " " + boxes(i, true));
    }
  }
}
