// Memory outside the heap is shared too: direct buffers and mapped files, whichever node allocates them.

import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.zip.CRC32;
import support.Nodes;

public class DirectBuffers {
  static final int THREADS = 3;
  static final int BYTES = 30_000;

  static long sum(ByteBuffer buffer) {
    long sum = 0;
    for (int at = 0; at < buffer.capacity(); at++) {
      sum = sum * 31 + buffer.get(at);
    }
    return sum;
  }

  /** The threads' parts meet in the middle of a page. */
  static void fill(ByteBuffer buffer, int round) throws InterruptedException {
    Nodes.each(THREADS, own -> {
      for (int at = own * BYTES / THREADS; at < (own + 1) * BYTES / THREADS; at++) {
        buffer.put(at, (byte) (at * round + own));
      }
    });
  }

  public static void main(String[] args) throws Exception {
    ByteBuffer buffer = Nodes.call(1, () -> ByteBuffer.allocateDirect(BYTES));
    for (int round = 1; round <= 2; round++) {
      fill(buffer, round);
      System.out.println(sum(buffer));
      System.out.println(Nodes.call(1, () -> sum(buffer)));
    }

    Path path = Path.of("mapped");
    Nodes.run(1, () -> {
      buffer.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().put(new int[] {1, 2, 3}).put(100, -1);
      buffer.put(4093, new byte[] {9, 8, 7, 6, 5, 4, 3, 2});
      System.out.println(buffer.getLong(4093));
      CRC32 checksum = new CRC32();
      checksum.update(buffer.duplicate());
      System.out.println(checksum.getValue());
      try (FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        file.write(buffer.duplicate());
      }
    });
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      MappedByteBuffer mapped = Nodes.call(1, () -> file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES));
      System.out.println(Nodes.call(2, () -> mapped.equals(buffer)));
      fill(mapped, 3);
      Nodes.run(1, mapped::force);
    }
    System.out.println(sum(ByteBuffer.wrap(Files.readAllBytes(path))));
  }
}
