// The other benchmarks' kernels, on data that another thread has built. In a cluster that thread runs on a worker, so
// the data is shared, and valid here from the first iteration on.
//
// Arguments: NAME, then those of the harness. With none, it lists the names.

import java.util.*;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;

public class SharedData {
  record Kernel(String name, int size, Supplier<IntToLongFunction> builder) {}

  static final List<Kernel> KERNELS = List.of(new Kernel("Checksums", 300, SharedData::checksums),
      new Kernel("FourierTransform", 250, SharedData::fourierTransform),
      new Kernel("HeatStencil", 400, SharedData::heatStencil),
      new Kernel("LuDecomposition", 80, SharedData::luDecomposition),
      new Kernel("MatrixMultiply", 50, SharedData::matrixMultiply), new Kernel("NBody", 40000, SharedData::nBody),
      new Kernel("Sorting", 1, SharedData::sorting), new Kernel("BinaryTrees", 400, SharedData::binaryTrees),
      new Kernel("BoxedCollections", 100, SharedData::boxedCollections),
      new Kernel("RayTracer", 400, SharedData::rayTracer),
      new Kernel("TreeInterpreter", 20000, SharedData::treeInterpreter));

  static double[][] randomMatrix(int size) {
    Random random = new Random(2);
    double[][] matrix = new double[size][size];
    for (double[] row : matrix) {
      Arrays.setAll(row, unused -> random.nextDouble());
    }
    return matrix;
  }

  static void copy(double[][] from, double[][] to) {
    for (int i = 0; i < from.length; i++) {
      System.arraycopy(from[i], 0, to[i], 0, from[i].length);
    }
  }

  static IntToLongFunction checksums() {
    byte[] data = new byte[32768];
    new Random(4).nextBytes(data);
    return blocks -> {
      long checksum = 0;
      for (int i = 0; i < blocks; i++) {
        data[0] = (byte) i;
        checksum = Checksums.hash(data, checksum + Checksums.crc(data));
      }
      return checksum;
    };
  }

  static IntToLongFunction fourierTransform() {
    float[] re = new float[2 * FourierTransform.COS.length]; // So that this thread builds the tables too.
    float[] im = new float[FourierTransform.N];
    return transforms -> {
      long checksum = 0;
      for (int t = 0; t < transforms; t++) {
        for (int i = 0; i < re.length; i++) {
          re[i] = (i + t) % 17;
          im[i] = 0;
        }
        FourierTransform.transform(re, im);
        checksum += Float.floatToIntBits(re[241]);
      }
      return checksum;
    };
  }

  static IntToLongFunction heatStencil() {
    double[][] start = randomMatrix(HeatStencil.N);
    double[][][] grids = {randomMatrix(HeatStencil.N), randomMatrix(HeatStencil.N)};
    return sweeps -> {
      copy(start, grids[0]);
      for (int i = 0; i < sweeps; i++) {
        HeatStencil.sweep(grids[(i + 1) % 2], grids[i % 2]);
      }
      return Double.doubleToLongBits(grids[0][2][2]);
    };
  }

  static IntToLongFunction luDecomposition() {
    double[][] original = randomMatrix(LuDecomposition.N);
    double[][] factors = randomMatrix(LuDecomposition.N);
    return matrices -> {
      for (int i = 0; i < matrices; i++) {
        copy(original, factors);
        LuDecomposition.factor(factors);
      }
      return Double.doubleToLongBits(factors[factors.length - 1][factors.length - 1]);
    };
  }

  static IntToLongFunction matrixMultiply() {
    double[][] left = randomMatrix(MatrixMultiply.N);
    double[][] right = randomMatrix(MatrixMultiply.N);
    return products -> {
      long checksum = 0;
      for (int i = 0; i < products; i++) {
        checksum += Double.doubleToLongBits(MatrixMultiply.multiply(left, right)[i][5]);
      }
      return checksum;
    };
  }

  static IntToLongFunction nBody() {
    NBody.Body[] bodies = new NBody.Body[16];
    Arrays.setAll(bodies, unused -> new NBody.Body());
    return steps -> {
      Random random = new Random(1);
      for (NBody.Body body : bodies) {
        body.x = random.nextDouble();
        body.y = random.nextDouble();
        body.z = random.nextDouble();
        body.mass = random.nextDouble();
        body.vx = body.vy = body.vz = 0;
      }
      for (int i = 0; i < steps; i++) {
        NBody.advance(bodies, 1e-4);
      }
      return Double.doubleToLongBits(bodies[0].x);
    };
  }

  static IntToLongFunction sorting() {
    int[] unsorted = new Random(5).ints(150000).toArray();
    int[] values = unsorted.clone();
    int[] scratch = unsorted.clone();
    return unused -> {
      System.arraycopy(unsorted, 0, values, 0, values.length);
      Sorting.quicksort(values, 0, values.length - 1);
      System.arraycopy(unsorted, 0, values, 0, values.length);
      Sorting.mergeSort(values, scratch, 0, values.length);
      return Arrays.hashCode(values);
    };
  }

  static IntToLongFunction binaryTrees() {
    BinaryTrees.Node tree = new BinaryTrees.Node(13);
    return walks -> {
      long total = 0;
      for (int i = 0; i < walks; i++) {
        total += tree.count();
      }
      return total;
    };
  }

  static IntToLongFunction boxedCollections() {
    Map<Integer, List<Integer>> groups = new HashMap<>();
    TreeMap<Integer, Integer> ordered = new TreeMap<>();
    for (int i = 0; i < 8000; i++) {
      groups.computeIfAbsent(i * 31 % 2000, unused -> new ArrayList<>()).add(i);
      ordered.put(i / 4, i);
    }
    return passes -> {
      long total = 0;
      for (int i = 0; i < passes * groups.size(); i++) {
        int key = i * 7 % groups.size();
        for (int value : groups.get(key)) {
          total += value;
        }
        total += ordered.get(key);
      }
      return total;
    };
  }

  static IntToLongFunction rayTracer() {
    List<RayTracer.Sphere> scene = RayTracer.scene();
    return rows -> RayTracer.render(scene, rows);
  }

  static IntToLongFunction treeInterpreter() {
    TreeInterpreter.Node program = TreeInterpreter.generate(new Random(7), 8);
    int[] variables = new int[4];
    return runs -> {
      Arrays.fill(variables, 0);
      long total = 0;
      for (int i = 0; i < runs; i++) {
        variables[0] = i;
        total += program.evaluate(variables);
      }
      return total;
    };
  }

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    for (Kernel kernel : KERNELS) {
      if (args.length == 0) {
        System.out.println(kernel.name());
      } else if (kernel.name().equals(args[0])) {
        FutureTask<IntToLongFunction> built = new FutureTask<>(kernel.builder()::get);
        new Thread(built).start();
        Harness.run(Arrays.copyOfRange(args, 1, args.length), kernel.size(), built.get());
      }
    }
  }
}
