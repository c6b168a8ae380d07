// Checksums, digests and modular powers, at every length and offset around their block sizes.
// stress-every: 20000
// timeout: 300

import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.*;

public class ChecksumAndNumberIntrinsics {
  public static void main(String[] args) throws Exception {
    Random random = new Random(7);
    byte[] bytes = new byte[700];
    random.nextBytes(bytes);
    Digest digest = new Digest();
    for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
      for (int i = 0; i < 4000; i++) {
        checksum.update(bytes, i % 37, i % 600);
        checksum.update(i * 31);
        digest.add(checksum.getValue());
      }
      Show.outcome("past the end", () -> checksum.update(bytes, 690, 11));
      digest.print(checksum.getClass().getSimpleName());
    }
    for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}) {
      MessageDigest hash = MessageDigest.getInstance(name);
      for (int i = 0; i < 400; i++) {
        hash.update(bytes, i % 37, i % 300);
        digest.add(Arrays.hashCode(hash.digest()));
      }
      digest.print(name);
    }
    for (int i = 0; i < 600; i++) {
      int bits = 2 + random.nextInt(400);
      BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
      BigInteger modulus = i % 5 == 0 ? ones : new BigInteger(bits, random).setBit(0);
      BigInteger base = i % 7 == 0 ? modulus.subtract(BigInteger.ONE) : new BigInteger(random.nextInt(900), random);
      digest.add(base.modPow(new BigInteger(24, random), modulus).hashCode());
      digest.add(base.multiply(ones).multiply(base).pow(2).hashCode());
    }
    digest.print("numbers");
  }
}
