// BigInteger, BigDecimal, checksums and ciphers: library code that HotSpot replaces by intrinsics.
// allow-jit: deoptimized
// stress-every: 1000

import java.math.*;
import java.security.*;
import java.util.*;
import javax.crypto.*;
import javax.crypto.spec.*;

public class BigNumbersAndDigests {
  public static void main(String[] args) throws Throwable {
    BigInteger factorial = BigInteger.ONE;
    for (int i = 2; i <= 1500; i++) {
      factorial = factorial.multiply(BigInteger.valueOf(i));
    }
    BigInteger prime = BigInteger.TWO.pow(521).subtract(BigInteger.ONE);
    System.out.println(factorial.pow(2).toString().hashCode() + " "
        + factorial.modPow(prime.shiftRight(1), prime).bitLength() + " " + factorial.sqrt().mod(prime).gcd(factorial)
        + " " + new BigDecimal(2).sqrt(new MathContext(50)));
    byte[] data = factorial.toByteArray();
    HexFormat hex = HexFormat.of();
    for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512", "SHA3-256")) {
      System.out.println(hex.formatHex(MessageDigest.getInstance(name).digest(data)));
    }
    Cipher cipher = Cipher.getInstance("AES/CBC/PKCS5Padding");
    cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(data, 0, 16, "AES"), new IvParameterSpec(data, 16, 16));
    System.out.println(Arrays.hashCode(cipher.doFinal(data)) + " " + UUID.randomUUID().version() + " "
        + new SecureRandom().generateSeed(4).length);
  }
}
