// Runs a straight program on a machine with an accumulator and eight registers.
// map: RegisterMachine.execute

import java.util.Arrays;
import java.util.Random;

public class RegisterMachine {
  static int execute(short[] program, int[] registers) {
    int accumulator = 0;
    for (short instruction : program) {
      int register = instruction >> 3 & 7;
      int constant = instruction >> 6;
      switch (instruction & 7) {
        case 0 -> accumulator += registers[register];
        case 1 -> accumulator -= constant;
        case 2 -> accumulator *= constant | 1;
        case 3 -> accumulator ^= registers[register] >>> constant;
        case 4, 5 -> registers[register] += accumulator;
        case 6 -> {
          if (accumulator < 0) {
            accumulator = -accumulator;
          }
        }
        default -> registers[register] = constant;
      }
    }
    return accumulator;
  }

  public static void main(String[] args) {
    Random random = new Random(37);
    for (int n : new int[] {6000, 5123}) {
      short[] program = new short[n];
      for (int i = 0; i < n; i++) {
        program[i] = (short) random.nextInt();
      }
      int[] registers = random.ints(8).toArray();
      System.out.println(execute(program, registers) + " " + Arrays.hashCode(registers));
    }
  }
}
