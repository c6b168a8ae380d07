// A worker sends its writes to a mapped file in batches. Once it has caught the InternalError of one batch, the writes
// that it made before that must not raise another.
// allow-jit: deoptimized

import java.io.*;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.concurrent.locks.LockSupport;
import support.Nodes;

public class OneErrorForFailedWrites {
  static final int BYTES = 1 << 18;
  static Object lastMatrix;

  // The error may come a little after the access, so this goes on into the runtime.
  static String fill(FileChannel channel, MappedByteBuffer buffer, int bytes) throws IOException {
    try {
      for (int index = 0; index < bytes; index++) {
        buffer.put(index, (byte) 1);
        if (index % 50_000 == 49_999) {
          LockSupport.parkNanos(20_000_000); // News of the first batch comes while the second is unsent.
        }
      }
      channel.size();
      lastMatrix = new int[2][2];
      return "completed";
    } catch (InternalError fault) {
      return "InternalError";
    }
  }

  static String fillShrunkFile() {
    LockSupport.parkNanos(1); // Otherwise the late error could come inside its initialiser.
    try (var channel = FileChannel.open(
             Files.createTempFile(Path.of("."), "mapped", ""), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
      channel.truncate(100);
      return fill(channel, buffer, BYTES) + ", then " + fill(channel, buffer, 100);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    // In the first round, loading the error's class is a call to node 0, which waits for all the writes.
    for (int round = 0; round < 3; round++) {
      System.out.println(Nodes.call(1, OneErrorForFailedWrites::fillShrunkFile));
    }
  }
}
