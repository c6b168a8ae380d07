// Renders mirroring spheres with shadows. All threads read one scene, and take strips of rows from a shared counter.
//
// Arguments: [WIDTH [THREADS [FILE.ppm]]]

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;

public class RayTracer {
  record Vector(double x, double y, double z) {
    Vector plus(Vector other) {
      return new Vector(x + other.x, y + other.y, z + other.z);
    }
    Vector minus(Vector other) {
      return new Vector(x - other.x, y - other.y, z - other.z);
    }
    Vector times(double factor) {
      return new Vector(x * factor, y * factor, z * factor);
    }
    double dot(Vector other) {
      return x * other.x + y * other.y + z * other.z;
    }
    Vector unit() {
      return times(1 / Math.sqrt(dot(this)));
    }
  }

  record Sphere(Vector centre, double radius, Vector colour) {
    /** Infinite if the ray misses. */
    double distance(Vector origin, Vector direction) {
      Vector offset = centre.minus(origin);
      double along = offset.dot(direction);
      double discriminant = along * along - offset.dot(offset) + radius * radius;
      return discriminant < 0 || along < 1e-6 ? Double.POSITIVE_INFINITY : along - Math.sqrt(discriminant);
    }
  }

  static final int ROWS_PER_STRIP = 8;
  static final int SAMPLES_PER_SIDE = 3;
  static final int BOUNCES = 4;
  static final Vector EYE = new Vector(0, 0, 0);
  static final Vector SKY = new Vector(0.25, 0.35, 0.55);
  static final Vector LIGHT = new Vector(1, 2, -2).unit();

  private final Sphere[] scene = new Sphere[96];
  private final int width;
  private final byte[][] rows;
  private final AtomicInteger nextRow = new AtomicInteger();

  RayTracer(int width) {
    this.width = width;
    rows = new byte[Math.max(width * 2 / 3, 1)][];
    for (int i = 0; i < scene.length; i++) {
      Vector centre = new Vector(i % 12 * 2 - 11, i / 12 * 2 - 7, 22 + i * 7 % 5);
      scene[i] = new Sphere(centre, 0.95, new Vector(i % 12 / 11.0, 0.4, i / 12 / 7.0));
    }
  }

  Sphere firstHit(Vector origin, Vector direction) {
    Sphere nearest = null;
    double least = Double.POSITIVE_INFINITY;
    for (Sphere sphere : scene) {
      double distance = sphere.distance(origin, direction);
      if (distance < least) {
        least = distance;
        nearest = sphere;
      }
    }
    return nearest;
  }

  Vector trace(Vector origin, Vector direction, int bounces) {
    Sphere sphere = firstHit(origin, direction);
    if (sphere == null) {
      return SKY;
    }
    Vector point = origin.plus(direction.times(sphere.distance(origin, direction)));
    Vector normal = point.minus(sphere.centre()).unit();
    double light = normal.dot(LIGHT) > 0 && firstHit(point, LIGHT) == null ? normal.dot(LIGHT) : 0;
    Vector lit = sphere.colour().times(0.1 + 0.6 * light);
    if (bounces == 0) {
      return lit;
    }
    return lit.plus(trace(point, direction.minus(normal.times(2 * normal.dot(direction))), bounces - 1).times(0.3));
  }

  byte[] renderRow(int y) {
    byte[] row = new byte[3 * width];
    int samples = SAMPLES_PER_SIDE * SAMPLES_PER_SIDE;
    for (int x = 0; x < width; x++) {
      Vector sum = new Vector(0, 0, 0);
      for (int sample = 0; sample < samples; sample++) {
        double right = x + (sample % SAMPLES_PER_SIDE + 0.5) / SAMPLES_PER_SIDE - width / 2.0;
        double down = y + (sample / SAMPLES_PER_SIDE + 0.5) / SAMPLES_PER_SIDE - rows.length / 2.0;
        sum = sum.plus(trace(EYE, new Vector(right, -down, 0.9 * width).unit(), BOUNCES));
      }
      row[3 * x] = (byte) (255 * sum.x() / samples);
      row[3 * x + 1] = (byte) (255 * sum.y() / samples);
      row[3 * x + 2] = (byte) (255 * sum.z() / samples);
    }
    return row;
  }

  void renderStrips() {
    for (int first; (first = nextRow.getAndAdd(ROWS_PER_STRIP)) < rows.length;) {
      byte[][] strip = new byte[Math.min(ROWS_PER_STRIP, rows.length - first)][];
      for (int i = 0; i < strip.length; i++) {
        strip[i] = renderRow(first + i);
      }
      System.arraycopy(strip, 0, rows, first, strip.length);
    }
  }

  void save(String path) throws IOException {
    try (OutputStream file = new BufferedOutputStream(new FileOutputStream(path))) {
      file.write(("P6 " + width + " " + rows.length + " 255\n").getBytes(StandardCharsets.US_ASCII));
      for (byte[] row : rows) {
        file.write(row);
      }
    }
  }

  public static void main(String[] args) throws InterruptedException, IOException {
    RayTracer tracer = new RayTracer(Sizes.argument(args, 0, "WIDTH", 1200));
    Thread[] threads = new Thread[Sizes.argument(args, 1, "THREADS", Runtime.getRuntime().availableProcessors())];
    for (int i = 0; i < threads.length; i++) {
      threads[i] = new Thread(tracer::renderStrips);
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    CRC32 checksum = new CRC32();
    for (byte[] row : tracer.rows) {
      checksum.update(row);
    }
    System.out.println(tracer.width + "x" + tracer.rows.length + " pixels, checksum " + checksum.getValue());
    if (args.length > 2) {
      tracer.save(args[2]);
    }
  }
}
