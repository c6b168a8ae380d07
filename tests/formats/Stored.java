import ferry.Chart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** The program whose runs wrote the stored files, and for whose methods the stored kernels were made. */
public class Stored {
  static final class Tally {
    int count;
  }

  int amount = 100;

  static long total(int[] data) {
    long sum = 0;
    for (int value : data) sum += value;
    return sum;
  }

  static int scale(short[] in, short[] out, int by) {
    for (int i = 0; i < in.length; i++) out[i] = (short) (in[i] * by);
    return in.length;
  }

  void add(byte[] src, byte[] dst) {
    for (int i = 0; i < src.length; i++) dst[i] = (byte) (src[i] + amount);
  }

  static void sum() {
    int[] data = new int[2000];
    Arrays.setAll(data, i -> i);
    long sum = 0;
    for (int call = 0; call < 12; call++) {
      sum += total(data);
      if (call == 5)
        System.gc();
    }
    System.out.println(sum);
  }

  static void transform() {
    short[] scaled = new short[3];
    byte[] brighter = new byte[3];
    int length = scale(new short[] {1, 2, -5}, scaled, 7);
    new Stored().add(new byte[] {1, 2, 30}, brighter);
    System.out.println(length + " " + Arrays.toString(scaled) + " " + Arrays.toString(brighter));
  }

  static void share() throws InterruptedException {
    Tally tally = new Tally();
    for (int turn = 0; turn < 4; turn++) {
      Thread thread = new Thread(() -> increment(tally));
      thread.start();
      thread.join();
    }
    System.out.println(tally.count);
  }

  static void increment(Tally tally) {
    synchronized (tally) {
      tally.count++;
    }
  }

  static void chart() throws IOException {
    Chart chart = new Chart("Scaling", "Two protocols");
    Chart.Panel time = chart.panel("Time", Chart.Type.LINE, Chart.Basis.MEASURED);
    time.axis(Chart.Axis.X, "threads", true).point("lsi", 1, 4.0).point("lsi", 2, 2.25).point("esu", 2, 3.5);
    chart.panel("Bytes", Chart.Type.STEP, Chart.Basis.MODELLED).point("sent", 1, 64).point("sent", 2, 512);
    chart.write(Path.of("chart.json"));
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "sum" -> sum();
      case "transform" -> transform();
      case "share" -> share();
      case "chart" -> chart();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
