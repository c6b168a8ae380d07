// Scores shapes of several classes by their kind and label, and shifts the scores along their array.
// map: ShapeAreas.score

import java.util.Arrays;
import java.util.Random;

public class ShapeAreas {
  enum Kind { SOLID, HOLLOW, DOTTED }

  abstract static class Shape {
    Kind kind;
    String label;

    abstract int area();
  }

  static class Square extends Shape {
    int side;

    int area() {
      return side * side;
    }
  }

  static class Strip extends Shape {
    int length;
    byte width;

    int area() {
      return length * width;
    }
  }

  static int[] score(Shape[] shapes, int lag) {
    int[] scores = new int[shapes.length];
    for (int i = 0; i < shapes.length; i++) {
      Shape shape = shapes[i];
      int value = shape == null ? -1 : shape.area() + shape.label.charAt(0) + "0123456789abcdef".charAt(i & 15);
      if (shape instanceof Strip strip && strip.width > 4) {
        value += Integer.bitCount(strip.length) + Integer.numberOfLeadingZeros(value);
      }
      if (shape != null) {
        switch (shape.kind) {
          case HOLLOW -> value /= 3;
          case DOTTED -> value = Math.floorMod(value, 7);
          default -> value++;
        }
      }
      scores[i] = value;
    }
    for (int i = lag; i < scores.length; i++) {
      scores[i] += scores[i - lag];
    }
    return scores;
  }

  public static void main(String[] args) {
    Random random = new Random(42);
    for (int lag : new int[] {1, 3, 33, 0}) {
      Shape[] shapes = new Shape[120];
      for (int i = 0; i < shapes.length; i++) {
        if (i % 3 == 0) {
          Square square = new Square();
          square.side = random.nextInt(50);
          shapes[i] = square;
        } else if (i % 7 != 0) {
          Strip strip = new Strip();
          strip.length = random.nextInt(500);
          strip.width = (byte) random.nextInt(9);
          shapes[i] = strip;
        } else {
          continue;
        }
        shapes[i].kind = Kind.values()[random.nextInt(3)];
        shapes[i].label = (i % 5 == 0 ? "\u03a9" : "s") + i;
      }
      System.out.println(Arrays.hashCode(score(shapes, lag)));
    }
  }
}
