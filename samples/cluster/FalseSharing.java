// Counts primes, with a planted flaw for `vm explore -n 2` to find. Each thread adds to its own element of one array,
// so no two threads share a number. But the elements travel as one, and go from node to node in every round.
//
// Arguments: [ROUNDS [SPACING]]. With a spacing of 2048, the elements lie 16 KB apart and the flaw is gone.

import java.util.concurrent.Phaser;

public class FalseSharing {
  static final int THREADS = 4;
  static final int NUMBERS_PER_ROUND = 2000;

  static boolean isPrime(long number) {
    for (long divisor = 2; divisor * divisor <= number; divisor++) {
      if (number % divisor == 0) {
        return false;
      }
    }
    return number > 1;
  }

  static void count(long[] primes, int element, long first) {
    for (long number = first; number < first + NUMBERS_PER_ROUND; number++) {
      if (isPrime(number)) {
        primes[element]++;
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    int rounds = Sizes.argument(args, 0, "ROUNDS", 100);
    int spacing = Sizes.argument(args, 1, "SPACING", 1);
    long[] primes = new long[THREADS * spacing];
    Phaser endOfRound = new Phaser(THREADS);
    Thread[] threads = new Thread[THREADS];
    for (int index = 0; index < THREADS; index++) {
      int own = index;
      threads[index] = new Thread(() -> {
        for (long round = 0; round < rounds; round++) {
          count(primes, own * spacing, (round * THREADS + own) * NUMBERS_PER_ROUND);
          endOfRound.arriveAndAwaitAdvance();
        }
      });
      threads[index].start();
    }
    long total = 0;
    for (int index = 0; index < THREADS; index++) {
      threads[index].join();
      total += primes[index * spacing];
    }
    System.out.println(total + " primes below " + (long) rounds * THREADS * NUMBERS_PER_ROUND);
  }
}
