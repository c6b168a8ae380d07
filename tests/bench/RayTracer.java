// Traces spheres with small immutable vectors, most of which never escape.
// group: objects

import java.util.*;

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
  record Ray(Vector origin, Vector direction) {}
  record Hit(double distance, Sphere sphere) {}
  record Sphere(Vector centre, double radius, Vector colour) {
    Hit intersect(Ray ray) {
      Vector offset = centre.minus(ray.origin());
      double along = offset.dot(ray.direction());
      double discriminant = along * along - offset.dot(offset) + radius * radius;
      return discriminant < 0 || along < 1e-6 ? null : new Hit(along - Math.sqrt(discriminant), this);
    }
  }
  static final Vector LIGHT = new Vector(1, 2, -1).unit();
  static Vector trace(List<Sphere> scene, Ray ray, int bounces) {
    Hit nearest = null;
    for (Sphere sphere : scene) {
      Hit hit = sphere.intersect(ray);
      if (hit != null && (nearest == null || hit.distance() < nearest.distance())) {
        nearest = hit;
      }
    }
    if (nearest == null) {
      return new Vector(0.2, 0.3, 0.5);
    }
    Vector point = ray.origin().plus(ray.direction().times(nearest.distance()));
    Vector normal = point.minus(nearest.sphere().centre()).unit();
    Vector lit = nearest.sphere().colour().times(Math.max(0, normal.dot(LIGHT)));
    if (bounces == 0) {
      return lit;
    }
    Vector reflected = ray.direction().minus(normal.times(2 * normal.dot(ray.direction())));
    return lit.plus(trace(scene, new Ray(point, reflected), bounces - 1).times(0.5));
  }
  static List<Sphere> scene() {
    List<Sphere> scene = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      scene.add(new Sphere(
          new Vector(i % 4 * 2 - 3, i / 4 * 2 - 2, 7 + i % 3), 0.95, new Vector(i / 12.0, 0.5, 1 - i / 12.0)));
    }
    return scene;
  }
  static long render(List<Sphere> scene, int rows) {
    long total = 0;
    for (int y = 0; y < rows; y++) {
      for (int x = 0; x < 500; x++) {
        Vector colour = trace(
            scene, new Ray(new Vector(0, 0, 0), new Vector(x / 500.0 - 0.5, (double) y / rows - 0.5, 1).unit()), 3);
        total += (int) (255 * (colour.x() + colour.y() + colour.z()));
      }
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 400, rows -> render(scene(), rows));
  }
}
