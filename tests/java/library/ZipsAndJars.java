// zlib through JNI's critical arrays, the zip file system, and classes and resources loaded from a jar just written.
// allow-jit: deoptimized

import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

public class ZipsAndJars {
  public static void main(String[] args) throws Throwable {
    byte[] data = new byte[300000];
    Random random = new Random(5);
    for (int i = 0; i < data.length; i += 3) {
      data[i] = (byte) random.nextInt(4);
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(data);
    }
    System.out.println((packed.size() < data.length / 4) + " "
        + Arrays.equals(data, new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes()));
    for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
      sum.update(data, 1, 70001);
      sum.update(7);
      System.out.println(sum.getValue());
    }
    Show.result(
        "cut short", () -> new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray(), 0, 500)).readAllBytes());
    Path jar = Files.createTempFile(Path.of(""), "plugin", ".jar");
    Manifest manifest = new Manifest(
        new ByteArrayInputStream("Manifest-Version: 1.0\nImplementation-Version: 4.2\n".getBytes("UTF-8")));
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      out.putNextEntry(new JarEntry("plugin/Main.class"));
      out.write(
          new ClassBuilder(55, "plugin/Main").returning(support.Opcodes.PUBLIC, "toString", "from the jar").toBytes());
    }
    try (var zip = FileSystems.newFileSystem(jar)) {
      Files.writeString(zip.getPath("plugin/note.txt"), "a resource");
    }
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      Class<?> main = loader.loadClass("plugin.Main");
      System.out.println(main.getConstructor().newInstance() + " " + main.getPackage().getImplementationVersion() + " "
          + new String(main.getResourceAsStream("note.txt").readAllBytes(), "UTF-8"));
    }
    Files.delete(jar);
  }
}
