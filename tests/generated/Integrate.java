// Integrates a function, given through an interface, by the trapezoid rule.
// map: Integrate.trapezoid

import java.util.Random;

public class Integrate {
  interface Curve {
    double at(double x);
  }

  static class Parabola implements Curve {
    private final double a, b, c;

    Parabola(double a, double b, double c) {
      this.a = a;
      this.b = b;
      this.c = c;
    }

    @Override
    public double at(double x) {
      return (a * x + b) * x + c;
    }
  }

  static double trapezoid(Curve curve, double from, double to, int slices) {
    double width = (to - from) / slices;
    double sum = (curve.at(from) + curve.at(to)) / 2;
    for (int i = 1; i < slices; i++) {
      sum += curve.at(from + i * width);
    }
    return sum * width;
  }

  public static void main(String[] args) {
    Random random = new Random(35);
    for (int slices : new int[] {5000, 7001}) {
      Curve curve = new Parabola(random.nextDouble(), random.nextDouble(), random.nextDouble());
      System.out.println(trapezoid(curve, -1, 2 + random.nextDouble(), slices));
    }
  }
}
