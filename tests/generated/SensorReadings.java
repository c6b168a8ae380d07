// Calibrates raw readings, and stores each in several forms that use every primitive type.
// map: SensorReadings.convert

import java.util.Arrays;
import java.util.Random;

public class SensorReadings {
  final short[] raw;
  final byte[] levels;
  final char[] grades;
  final float[] volts;
  final boolean[] alarms;

  SensorReadings(int n) {
    raw = new short[n];
    levels = new byte[n];
    grades = new char[n];
    volts = new float[n];
    alarms = new boolean[n];
  }

  long convert(float gain, double offset, byte divisor, char firstGrade, boolean inverted) {
    long total = 0;
    for (int i = 0; i < raw.length; i++) {
      int reading = inverted ? -raw[i] : raw[i];
      double value = reading * gain + offset;
      volts[i] = (float) (Math.copySign(Math.sqrt(Math.abs(value)), value) / 7);
      levels[i] = (byte) (Math.floor(value) - Math.ceil(volts[i]));
      grades[i] = (char) (firstGrade + Math.floorMod(reading / divisor, 6));
      alarms[i] = Math.rint(value) > 20_000 || reading % divisor == 0;
      total += (long) (value * 1e9) / (i + 1) + (int) (value * 1e6) + Math.round(value);
    }
    return total;
  }

  public static void main(String[] args) {
    Random random = new Random(38);
    for (int n : new int[] {5000, 5209}) {
      SensorReadings sensor = new SensorReadings(n);
      for (int i = 0; i < n; i++) {
        sensor.raw[i] = (short) random.nextInt();
      }
      long total =
          sensor.convert(1 + random.nextFloat(), random.nextDouble(), (byte) (3 + random.nextInt(90)), 'A', n % 2 == 1);
      System.out.println(
          total + " " + Arrays.deepHashCode(new Object[] {sensor.levels, sensor.grades, sensor.volts, sensor.alarms}));
    }
  }
}
