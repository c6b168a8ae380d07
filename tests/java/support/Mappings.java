// Memory that goes away while a program is using it: a mapped file that shrinks, and a shared scope that is closed.

import java.io.IOException;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;

final class Mappings {
  static final class ShrinkingFile {
    final FileChannel channel;
    final MappedByteBuffer buffer;
    Object lastMatrix;

    ShrinkingFile(int bytes) throws IOException {
      channel = FileChannel.open(
          Files.createTempFile(Path.of("."), "mapped", ""), StandardOpenOption.READ, StandardOpenOption.WRITE);
      buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
    }
    void resize(int bytes) throws IOException {
      channel.truncate(bytes);
      channel.write(ByteBuffer.wrap(new byte[] {7}), bytes - 1);
    }
    /** The error may come a little after the access, so this goes on into a call and into the runtime. */
    String attempt(Runnable access) throws IOException {
      try {
        access.run();
        channel.size();
        lastMatrix = new int[2][2];
        return "completed";
      } catch (InternalError fault) {
        return "InternalError";
      }
    }
  }

  /** Needs --add-modules=jdk.incubator.foreign. It uses reflection, since javac always warns of such a module. */
  static final class SharedSegment {
    final AutoCloseable scope;
    final ByteBuffer buffer;

    SharedSegment(long bytes) throws ReflectiveOperationException {
      Class<?> scopes = Class.forName("jdk.incubator.foreign.ResourceScope");
      Class<?> segments = Class.forName("jdk.incubator.foreign.MemorySegment");
      scope = (AutoCloseable) scopes.getMethod("newSharedScope").invoke(null);
      Object segment = segments.getMethod("allocateNative", long.class, scopes).invoke(null, bytes, scope);
      buffer = (ByteBuffer) segments.getMethod("asByteBuffer").invoke(segment);
    }
    /** A VM may refuse while another thread is in the middle of an access. */
    void close() throws Exception {
      while (true) {
        try {
          scope.close();
          return;
        } catch (IllegalStateException busy) {
          Thread.yield();
        }
      }
    }
  }

  static long sum(ByteBuffer buffer, int bytes) {
    long total = 0;
    for (int index = 0; index < bytes; index++) {
      total += buffer.get(index);
    }
    return total;
  }
  static void fill(ByteBuffer buffer, int bytes) {
    for (int index = 0; index < bytes; index++) {
      buffer.put(index, (byte) 1);
    }
  }
  private Mappings() {}
}
