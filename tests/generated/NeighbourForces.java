// Sums the Lennard-Jones forces on each atom from a list of its neighbours.
// map: NeighbourForces.computeForces

import java.util.Arrays;
import java.util.Random;

public class NeighbourForces {
  static final int NEIGHBOURS = 16;

  final double[] x, y, z;
  final double[] forceX, forceY, forceZ;
  final int[] neighbours;

  NeighbourForces(Random random, int atoms) {
    x = random.doubles(atoms, 0, 20).toArray();
    y = random.doubles(atoms, 0, 20).toArray();
    z = random.doubles(atoms, 0, 20).toArray();
    forceX = new double[atoms];
    forceY = new double[atoms];
    forceZ = new double[atoms];
    neighbours = new int[atoms * NEIGHBOURS];
    for (int i = 0; i < neighbours.length; i++) {
      neighbours[i] = (i / NEIGHBOURS + 1 + random.nextInt(atoms - 1)) % atoms;
    }
  }

  void computeForces() {
    for (int i = 0; i < x.length; i++) {
      double fx = 0, fy = 0, fz = 0;
      for (int k = 0; k < NEIGHBOURS; k++) {
        int j = neighbours[i * NEIGHBOURS + k];
        double dx = x[i] - x[j];
        double dy = y[i] - y[j];
        double dz = z[i] - z[j];
        double inverse2 = 1 / (dx * dx + dy * dy + dz * dz);
        double inverse6 = inverse2 * inverse2 * inverse2;
        double strength = inverse2 * inverse6 * (48 * inverse6 - 24);
        fx += dx * strength;
        fy += dy * strength;
        fz += dz * strength;
      }
      forceX[i] = fx;
      forceY[i] = fy;
      forceZ[i] = fz;
    }
  }

  public static void main(String[] args) {
    Random random = new Random(14);
    for (int atoms : new int[] {384, 321}) {
      NeighbourForces gas = new NeighbourForces(random, atoms);
      gas.computeForces();
      System.out.println(Arrays.deepHashCode(new double[][] {gas.forceX, gas.forceY, gas.forceZ}));
    }
  }
}
