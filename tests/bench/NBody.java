// Gravity between a few bodies: double fields and square roots.
// group: numeric

import java.util.Random;

public class NBody {
  static final class Body {
    double x, y, z, vx, vy, vz, mass;
  }
  static void advance(Body[] bodies, double dt) {
    for (int i = 0; i < bodies.length; i++) {
      Body a = bodies[i];
      for (int j = i + 1; j < bodies.length; j++) {
        Body b = bodies[j];
        double dx = b.x - a.x;
        double dy = b.y - a.y;
        double dz = b.z - a.z;
        double squared = dx * dx + dy * dy + dz * dz + 0.01;
        double pull = dt / (squared * Math.sqrt(squared));
        a.vx += dx * b.mass * pull;
        a.vy += dy * b.mass * pull;
        a.vz += dz * b.mass * pull;
        b.vx -= dx * a.mass * pull;
        b.vy -= dy * a.mass * pull;
        b.vz -= dz * a.mass * pull;
      }
    }
    for (Body body : bodies) {
      body.x += dt * body.vx;
      body.y += dt * body.vy;
      body.z += dt * body.vz;
    }
  }
  static long iterate(int steps) {
    Random random = new Random(1);
    Body[] bodies = new Body[16];
    for (int i = 0; i < bodies.length; i++) {
      Body body = new Body();
      body.x = random.nextDouble();
      body.y = random.nextDouble();
      body.z = random.nextDouble();
      body.mass = random.nextDouble();
      bodies[i] = body;
    }
    for (int i = 0; i < steps; i++) {
      advance(bodies, 1e-4);
    }
    return Double.doubleToLongBits(bodies[0].x);
  }
  public static void main(String[] args) {
    Harness.run(args, 40000, NBody::iterate);
  }
}
