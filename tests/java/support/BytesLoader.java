// A class loader that defines the class files which a test has built or patched.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

final class BytesLoader extends ClassLoader {
  private final Map<String, byte[]> files = new HashMap<>();
  BytesLoader() {
    super(BytesLoader.class.getClassLoader());
  }
  /** Makes a class file available; it takes precedence over the parent's class of that name. */
  BytesLoader with(String name, byte[] bytes) {
    files.put(name, bytes);
    return this;
  }
  BytesLoader with(ClassBuilder builder) {
    return with(builder.name.replace('/', '.'), builder.toBytes());
  }
  Class<?> define(byte[] bytes) {
    return defineClass(null, bytes, 0, bytes.length);
  }
  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    byte[] bytes = files.get(name);
    if (bytes == null) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
  }
  /** The class file of a class on the class path. */
  static byte[] read(String name) {
    try (InputStream input = ClassLoader.getSystemResourceAsStream(name + ".class")) {
      return input.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
  /** Replaces text in a class file by text of the same length. */
  static byte[] patch(byte[] bytes, String from, String to) {
    return new String(bytes, StandardCharsets.ISO_8859_1).replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
  }
}
