// Factorials, modular powers and compound interest with BigInteger and BigDecimal.
// group: objects

import java.math.*;

public class BigNumbers {
  static final BigInteger MODULUS = BigInteger.TWO.pow(255).subtract(BigInteger.valueOf(19));
  static long iterate(int rounds) {
    long total = 0;
    for (int round = 0; round < rounds; round++) {
      BigInteger factorial = BigInteger.ONE;
      for (int i = 2; i < 400; i++) {
        factorial = factorial.multiply(BigInteger.valueOf(i + round));
      }
      BigDecimal balance = BigDecimal.valueOf(100000 + round, 2);
      BigDecimal rate = new BigDecimal("1.00375");
      for (int month = 0; month < 360; month++) {
        balance = balance.multiply(rate).setScale(2, RoundingMode.HALF_EVEN);
      }
      total += factorial.toString().hashCode() + factorial.modPow(MODULUS.shiftRight(1), MODULUS).intValue()
          + balance.longValue();
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 200, BigNumbers::iterate);
  }
}
