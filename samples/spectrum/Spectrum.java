// Transforms noise in Java, with FFTW and on the fixed-point kernel. Prints each one's error and modelled time, and how
// many calls repay loading the kernel. Then shows a stricter requirement taking effect. Usage: Spectrum [CHART.json]

import ferry.Chart;
import ferry.Mapping;
import ferry.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;

public class Spectrum {
  private record Run(double error, double seconds) {}

  private final float[] re;
  private final float[] im;
  private final double[][] reference;

  private Spectrum(int points) {
    Random random = new Random(points);
    re = new float[points];
    im = new float[points];
    for (int i = 0; i < points; i++) {
      re[i] = (float) random.nextGaussian();
      im[i] = (float) random.nextGaussian();
    }
    reference = Fourier.reference(re, im);
  }

  private Run on(String implementation) {
    Mapping.offload(Fourier.class, "fft", implementation);
    float[] spectrumRe = re.clone();
    float[] spectrumIm = im.clone();
    double began = Platform.seconds();
    Fourier.fft(spectrumRe, spectrumIm);
    double seconds = Platform.seconds() - began;
    return new Run(Fourier.error(reference, spectrumRe, spectrumIm), seconds);
  }

  /** Infinite if the kernel is not faster. */
  private static double callsToRepay(Run kernel, Run other) {
    double gain = other.seconds() - kernel.seconds();
    return gain > 0 ? Math.ceil(Platform.reconfigurationSeconds() / gain) : Double.POSITIVE_INFINITY;
  }

  private static String show(double calls) {
    return Double.isFinite(calls) ? String.valueOf((long) calls) : "never";
  }

  public static void main(String[] args) throws IOException {
    Chart chart = new Chart("Calls that repay loading the FFT kernel on " + Platform.name(), "");
    Chart.Panel repaid = chart.panel("Against Java", Chart.Type.BAR, Chart.Basis.MODELLED);
    repaid.axis(Chart.Axis.X, "points", false).axis(Chart.Axis.Y, "calls", true);
    System.out.printf("%6s | %-26s | %-26s | %s%n", "", "error", "modelled us", "calls to repay, against");
    System.out.printf("%6s | %8s %8s %8s | %8s %8s %8s | %8s %8s%n", "points", "java", "fftw", "fft", "java", "fftw",
        "fft", "java", "fftw");
    for (int points = 64; points <= 32768; points *= 2) {
      Spectrum noise = new Spectrum(points);
      Run java = noise.on("java");
      Run fftw = noise.on("fftw");
      Run kernel = noise.on("fft");
      System.out.printf(Locale.ROOT, "%6d | %8.1e %8.1e %8.1e | %8.1f %8.1f %8.1f | %8s %8s%n", points, java.error(),
          fftw.error(), kernel.error(), 1e6 * java.seconds(), 1e6 * fftw.seconds(), 1e6 * kernel.seconds(),
          show(callsToRepay(kernel, java)), show(callsToRepay(kernel, fftw)));
      double calls = callsToRepay(kernel, java);
      repaid.point(
          "calls", points, calls, Double.isFinite(calls) ? String.format(Locale.ROOT, "%,.0f", calls) : "never");
    }
    if (args.length > 0) {
      chart.write(Path.of(args[0]));
    }

    Spectrum noise = new Spectrum(1024);
    for (String requirement : new String[] {"error=1e-3", "error=1e-5", "error=0"}) {
      Mapping.require(Fourier.class, "fft", requirement);
      noise.on("fft"); // It learns what the others cost.
      Run run = noise.on("fft");
      System.out.printf(
          Locale.ROOT, "fft selected, %-10s: error %.1e in %.1f us%n", requirement, run.error(), 1e6 * run.seconds());
    }
  }
}
