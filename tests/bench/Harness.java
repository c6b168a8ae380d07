// Runs a benchmark's iterations for a set time and prints its checksum and its steady-state time.
//
// Arguments: [SECONDS [PERCENT]], where PERCENT scales the work of an iteration down for interpreters.
// Every iteration must return the same checksum, so a tier that computes something else is caught.

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntToLongFunction;

final class Harness {
  private static final int MINIMUM_ITERATIONS = 3;

  /** Times an iteration, whose work must be about proportional to the size that it is given. */
  static void run(String[] args, int fullSize, IntToLongFunction iteration) {
    double seconds = args.length > 0 ? Double.parseDouble(args[0]) : 3;
    int size = args.length > 1 ? (int) Math.max(1, fullSize * Double.parseDouble(args[1]) / 100) : fullSize;
    List<Long> nanos = new ArrayList<>();
    long checksum = 0;
    long deadline = System.nanoTime() + (long) (seconds * 1e9);
    while (nanos.size() < MINIMUM_ITERATIONS || System.nanoTime() < deadline) {
      long start = System.nanoTime();
      long result = iteration.applyAsLong(size);
      nanos.add(System.nanoTime() - start);
      if (nanos.size() > 1 && result != checksum) {
        throw new AssertionError("iteration " + nanos.size() + " gave " + result + ", the first " + checksum);
      }
      checksum = result;
    }
    // Other processes can only add time, so the best of the warmed-up iterations is the most repeatable.
    long steady = Collections.min(nanos.subList(nanos.size() * 2 / 3, nanos.size()));
    System.out.println("checksum " + checksum);
    System.out.println("iterations " + nanos.size());
    System.out.println("nanoseconds " + steady);
  }

  private Harness() {}
}
