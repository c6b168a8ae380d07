// Feeds hard cases to the kernels triple-des, fft and beamform. Each method's body is the JDK's, a plain definition,
// or the double-precision transform of samples/spectrum, to which Fourier.java links.

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

public class Shipped {
  private static final Random RANDOM = new Random(1);

  static void encrypt(byte[] key, byte[] input, byte[] output) throws Exception {
    Cipher cipher = Cipher.getInstance("DESede/ECB/NoPadding");
    cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "DESede"));
    cipher.doFinal(input, 0, input.length, output);
  }

  static void fft(float[] re, float[] im) {
    double[][] spectrum = Fourier.reference(re, im);
    for (int k = 0; k < re.length; k++) {
      re[k] = (float) spectrum[0][k];
      im[k] = (float) spectrum[1][k];
    }
  }

  static void beamform(float[] x, int[] delays, float[] w, float[] output, int sensors, int beams, int steps) {
    for (int out = 0; out < steps * beams; out++) {
      float re = 0;
      float im = 0;
      for (int sensor = 0, i = out % beams * sensors; sensor < sensors; sensor++, i++) {
        int at = 2 * ((out / beams + delays[i]) * sensors + sensor);
        re += w[2 * i] * x[at] - w[2 * i + 1] * x[at + 1];
        im += w[2 * i] * x[at + 1] + w[2 * i + 1] * x[at];
      }
      output[2 * out] = re;
      output[2 * out + 1] = im;
    }
  }

  private static float[] floats(int length, IntToDoubleFunction value) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (float) value.applyAsDouble(i);
    }
    return values;
  }

  private static void transformSignals() {
    for (int points : new int[] {64, 128, 2048, 32768}) {
      IntToDoubleFunction[] signals = {i
          -> 1e20 * RANDOM.nextGaussian(),
          i
          -> i == 3 ? -1e-9 : 0,
          i -> Math.cos(i * 0.3), i -> - 0.99999994, i -> i % 8 < 4 ? 1.9999999 : -1.9999999, i -> 0};
      for (IntToDoubleFunction signal : points < 32768 ? signals : Arrays.copyOf(signals, 2)) {
        fft(floats(points, signal), floats(points, i -> signal.applyAsDouble(i + 2)));
      }
    }
    fft(new float[32], new float[32]);
    fft(floats(64, i -> i == 9 ? Double.NaN : 1), new float[64]);
    fft(floats(4096, i -> i == 0 ? 1 : 1e-7), new float[4096]);
  }

  private static void formBeams(int sensors, int beams, int steps, int delay, IntToDoubleFunction value) {
    int[] delays = RANDOM.ints(sensors * beams, 0, delay + 1).toArray();
    beamform(floats(2 * sensors * (steps + delay), value), delays, floats(2 * delays.length, value),
        new float[2 * beams * steps], sensors, beams, steps);
  }

  private static void formBeams() {
    int[][] shapes = {{1, 1, 1, 0}, {1, 3, 50, 2}, {2, 1, 7, 1}, {3, 5, 33, 4}, {7, 1, 6000, 2000}, {64, 128, 2, 9}};
    for (int[] shape : shapes) {
      formBeams(
          shape[0], shape[1], shape[2], shape[3], i -> Math.scalb(RANDOM.nextGaussian(), RANDOM.nextInt(30) - 15));
      formBeams(shape[0], shape[1], shape[2], shape[3], i -> RANDOM.nextInt(5) - 2.0);
    }
    formBeams(2, 2, 2, 0, i -> 1e30);
    formBeams(2, 2, 2, 0, i -> 1e-20);
    formBeams(2, 2, 2, 100_000, i -> 1);
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "fft" -> transformSignals();
      case "beamform" -> formBeams();
      case "one-beamform" -> formBeams(4, 16, 1000, 3, i -> RANDOM.nextGaussian());
      default -> {
        for (int i = 1; i < args.length; i += 2) {
          byte[] text = HexFormat.of().parseHex(args[i + 1]);
          try {
            encrypt(HexFormat.of().parseHex(args[i]), text, text);
            System.out.println(HexFormat.of().formatHex(text));
          } catch (java.security.GeneralSecurityException e) {
            System.out.println(e.getClass().getSimpleName());
          }
        }
      }
    }
  }
}
