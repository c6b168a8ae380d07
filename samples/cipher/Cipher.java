// Encrypts payloads from 8 bytes to 1 MiB in Java, on the kernel and with `auto`, and compares their modelled times.
// Usage: Cipher [LARGEST_BYTES]

import ferry.Mapping;
import ferry.Platform;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import javax.crypto.spec.SecretKeySpec;

public class Cipher {
  // `auto` tries the two implementations first.
  private static final int SETTLING_CALLS = 2;

  private final byte[] key = new byte[24];
  private final byte[] input;
  private final byte[] expected;

  private Cipher(int bytes) throws GeneralSecurityException {
    Random random = new Random(bytes);
    input = new byte[bytes];
    random.nextBytes(key);
    random.nextBytes(input);
    javax.crypto.Cipher jdk = javax.crypto.Cipher.getInstance("DESede/ECB/NoPadding");
    jdk.init(javax.crypto.Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "DESede"));
    expected = jdk.doFinal(input);
  }

  private double microsOn(String implementation) {
    Mapping.offload(TripleDes.class, "encrypt", implementation);
    byte[] output = new byte[input.length];
    double began = Platform.seconds();
    TripleDes.encrypt(key, input, output);
    double micros = 1e6 * (Platform.seconds() - began);
    if (!Arrays.equals(output, expected)) {
      throw new AssertionError(implementation + " differs from the JDK's DESede at " + input.length + " bytes");
    }
    return micros;
  }

  public static void main(String[] args) throws GeneralSecurityException {
    if (args.length > 1 || args.length == 1 && !args[0].matches("\\d{1,9}")) {
      System.err.println("usage: Cipher [LARGEST_BYTES]");
      System.exit(2);
    }
    int largest = args.length == 0 ? 1 << 20 : Integer.parseInt(args[0]);
    new Cipher(8).microsOn("java"); // Makes the tables.
    System.out.printf("%9s %12s %12s %12s %10s%n", "bytes", "java us", "kernel us", "auto us", "auto/best");
    for (int bytes = 8; bytes <= largest; bytes *= 2) {
      Cipher payload = new Cipher(bytes);
      for (int call = 0; call < SETTLING_CALLS; call++) {
        payload.microsOn("auto");
      }
      double auto = payload.microsOn("auto");
      double java = payload.microsOn("java");
      double kernel = payload.microsOn("triple-des");
      System.out.printf(
          Locale.ROOT, "%9d %12.1f %12.1f %12.1f %10.2f%n", bytes, java, kernel, auto, auto / Math.min(java, kernel));
    }
  }
}
