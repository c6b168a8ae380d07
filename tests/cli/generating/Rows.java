// A program for `vm explore` to generate kernels for. The argument names the method that takes the time.
// It prints nothing, since the measured time of that would outweigh so short a computation.

public class Rows {
  interface Step {
    int apply(int value);
  }

  static int result;

  static void scramble(int[] seeds, int rounds) {
    for (int i = 0; i < seeds.length; i++) {
      int value = seeds[i] + i;
      for (int round = 0; round < rounds; round++) {
        value += (value >>> 3) ^ round;
      }
      seeds[i] = value;
    }
  }

  static void decay(int[] seeds, int rounds) {
    for (int i = 0; i < seeds.length; i++) {
      for (int round = 0; round < rounds; round++) {
        seeds[i] += (int) Math.exp(round % 3); // decay
      }
    }
  }

  static void alternate(int[] seeds, int rounds, Step[] steps) {
    int value = seeds[0];
    for (int round = 0; round < rounds * seeds.length; round++) {
      value = steps[round & 3].apply(value);
    }
    seeds[0] = value;
  }

  public static void main(String[] args) {
    int[] seeds = new int[256];
    Step same = value -> value;
    Step[] steps = {value -> value + 3, value -> value ^ 5, same, same};
    for (int call = 0; call < 4; call++) {
      switch (args[0]) {
        case "scramble" -> scramble(seeds, 100);
        case "decay" -> decay(seeds, 100);
        default -> alternate(seeds, 100, steps);
      }
    }
    result = seeds[0];
  }
}
