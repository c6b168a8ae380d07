// Gravity between all pairs of a cloud of bodies. Each thread moves one group, and reads the positions of all.
// A group has arrays of its own, so no two threads write to the same object.
//
// Arguments: [BODIES [THREADS [STEPS]]]

import java.util.SplittableRandom;
import java.util.concurrent.Phaser;

public class NBody {
  static final double TIME_STEP = 0.01;
  static final double SOFTENING = 0.01;

  /** Three coordinates for each body. Step i reads positions[i % 2] and writes the other. */
  record Group(double[][] positions, double[] velocities) {
    Group(int bodies) {
      this(new double[2][3 * bodies], new double[3 * bodies]);
    }
  }

  static void addPull(double[] others, double x, double y, double z, double[] sum) {
    double pullX = sum[0];
    double pullY = sum[1];
    double pullZ = sum[2];
    for (int at = 0; at < others.length; at += 3) {
      double dx = others[at] - x;
      double dy = others[at + 1] - y;
      double dz = others[at + 2] - z;
      double squared = dx * dx + dy * dy + dz * dz + SOFTENING;
      double strength = 1 / (squared * Math.sqrt(squared));
      pullX += dx * strength;
      pullY += dy * strength;
      pullZ += dz * strength;
    }
    sum[0] = pullX;
    sum[1] = pullY;
    sum[2] = pullZ;
  }

  static void advance(Group own, Group[] groups, int step, double mass) {
    double[] from = own.positions()[step % 2];
    double[] to = own.positions()[(step + 1) % 2];
    double[] velocities = own.velocities();
    for (int at = 0; at < from.length; at += 3) {
      double[] pull = new double[3];
      for (Group group : groups) {
        addPull(group.positions()[step % 2], from[at], from[at + 1], from[at + 2], pull);
      }
      for (int axis = 0; axis < 3; axis++) {
        velocities[at + axis] += TIME_STEP * mass * pull[axis];
        to[at + axis] = from[at + axis] + TIME_STEP * velocities[at + axis];
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    int bodies = Sizes.argument(args, 0, "BODIES", 8000);
    Group[] groups = new Group[Sizes.argument(args, 1, "THREADS", Runtime.getRuntime().availableProcessors())];
    int steps = Sizes.argument(args, 2, "STEPS", 30);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < groups.length; i++) {
      groups[i] = new Group((bodies + i) / groups.length);
      double[] positions = groups[i].positions()[0];
      for (int at = 0; at < positions.length; at++) {
        positions[at] = random.nextDouble(-1, 1);
      }
    }

    Phaser stepDone = new Phaser(groups.length);
    Thread[] threads = new Thread[groups.length];
    for (int i = 0; i < threads.length; i++) {
      Group own = groups[i];
      threads[i] = new Thread(() -> {
        for (int step = 0; step < steps; step++) {
          advance(own, groups, step, 1.0 / bodies);
          stepDone.arriveAndAwaitAdvance();
        }
      });
      threads[i].start();
    }

    double energy = 0;
    for (int i = 0; i < threads.length; i++) {
      threads[i].join();
      for (double velocity : groups[i].velocities()) {
        energy += velocity * velocity / 2 / bodies;
      }
    }
    System.out.println(bodies + " bodies, " + steps + " steps, kinetic energy " + energy);
  }
}
