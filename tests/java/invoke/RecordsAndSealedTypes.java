// Records get equals, hashCode and toString from a bootstrap method; reflection sees components and permitted classes.
// allow-jit: deoptimized

import java.util.*;

public class RecordsAndSealedTypes {
  sealed interface Shape permits Circle, Box, Empty {}
  record Circle(double radius) implements Shape {
    Circle {
      if (radius < 0) {
        throw new IllegalArgumentException();
      }
    }
  }
  record Box<T>(int width, long height, char unit, List<T> contents) implements Shape {}
  record Empty() implements Shape {}
  public static void main(String[] args) throws Throwable {
    Map<Shape, Integer> counts = new LinkedHashMap<>();
    for (int i = 0; i < 9000; i++) {
      counts.merge(i % 3 == 0 ? new Circle(i % 2 == 0 ? Double.NaN : 0)
              : i % 3 == 1    ? new Box<>(i % 2, 1L << 33, 'm', List.of("x"))
                              : new Empty(),
          1, Integer::sum);
    }
    System.out.println(
        counts + " " + new Circle(0.0).equals(new Circle(-0.0)) + " " + new Box<>(1, 2, 'c', null).hashCode());
    for (var component : Box.class.getRecordComponents()) {
      System.out.println(component + " " + component.getGenericType() + " "
          + component.getAccessor().invoke(new Box<>(1, 2, 'c', null)));
    }
    System.out.println(Shape.class.isSealed() + Arrays.toString(Shape.class.getPermittedSubclasses())
        + Box.class.isRecord() + Shape.class.getRecordComponents());
    Show.result("checked", () -> new Circle(-1));
    Show.outcome("components are final", () -> {
      var field = Circle.class.getDeclaredField("radius");
      field.setAccessible(true);
      field.set(new Circle(1), 2.0);
    });
  }
}
