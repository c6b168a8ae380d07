// Moves bodies that attract each other by one step of time.
// map: NBody.step

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class NBody {
  static class Body {
    double x, y, z;
    double vx, vy, vz;
    double mass;
  }

  static final double SOFTENING = 0.01;

  static void step(Body[] bodies, double dt) {
    for (Body body : bodies) {
      double ax = 0, ay = 0, az = 0;
      for (Body other : bodies) {
        double dx = other.x - body.x;
        double dy = other.y - body.y;
        double dz = other.z - body.z;
        double squared = dx * dx + dy * dy + dz * dz + SOFTENING;
        double pull = other.mass / (squared * Math.sqrt(squared));
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      body.vx += ax * dt;
      body.vy += ay * dt;
      body.vz += az * dt;
    }
    for (Body body : bodies) {
      body.x += body.vx * dt;
      body.y += body.vy * dt;
      body.z += body.vz * dt;
    }
  }

  public static void main(String[] args) {
    Random random = new Random(27);
    boolean large = List.of(args).contains("large");
    int[] sizes = {96, 73};
    for (int round = 0; round < (large ? 12 : sizes.length); round++) {
      int n = large ? 768 : sizes[round];
      Body[] bodies = new Body[n];
      for (int i = 0; i < n; i++) {
        bodies[i] = new Body();
        bodies[i].x = random.nextDouble();
        bodies[i].y = random.nextDouble();
        bodies[i].z = random.nextDouble();
        bodies[i].mass = 1 + random.nextDouble();
      }
      step(bodies, 0.01);
      int checksum = 0;
      for (Body body : bodies) {
        checksum = 31 * checksum + Arrays.hashCode(new double[] {body.x, body.y, body.z, body.vx, body.vy, body.vz});
      }
      System.out.println(checksum);
    }
  }
}
