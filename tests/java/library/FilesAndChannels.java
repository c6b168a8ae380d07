// Streams, random access, directory walks, channels and a mapped file, in the test's own working directory.
// allow-jit: deoptimized

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;

public class FilesAndChannels {
  public static void main(String[] args) throws Throwable {
    Path root = Files.createTempDirectory(Path.of(""), "files");
    Path text = Files.createDirectories(root.resolve("a/b")).resolve("caf\u00e9.txt");
    try (PrintWriter out = new PrintWriter(new FileWriter(text.toFile()))) {
      for (int i = 0; i < 3000; i++) {
        out.println("line " + i);
      }
    }
    try (var lines = Files.lines(text)) {
      System.out.println(lines.mapToInt(String::length).sum() + " " + Files.size(text));
    }
    try (RandomAccessFile file = new RandomAccessFile(root.resolve("data").toFile(), "rw");
        FileChannel channel = file.getChannel()) {
      file.writeLong(0x0102030405060708L);
      file.writeUTF("utf");
      file.setLength(8192);
      MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 8192);
      System.out.println(mapped.order(ByteOrder.LITTLE_ENDIAN).getInt(1));
      mapped.position(4096).slice().asIntBuffer().put(new int[] {1, 2, 3, 4});
      mapped.force();
      ByteBuffer heap = ByteBuffer.allocate(16);
      channel.read(heap, 4096);
      file.seek(8);
      System.out.println(heap.flip().getLong(4) + " " + file.readUTF() + " " + channel.lock().isValid());
    }
    Files.setPosixFilePermissions(Files.copy(text, root.resolve("copy")), PosixFilePermissions.fromString("rw-r-----"));
    Files.createSymbolicLink(root.resolve("link"), Path.of("copy"));
    Files.setLastModifiedTime(text, FileTime.fromMillis(86400000));
    System.out.println(Files.mismatch(text, root.resolve("link")) + " "
        + PosixFilePermissions.toString(Files.getPosixFilePermissions(root.resolve("link"))) + " "
        + Files.getLastModifiedTime(text));
    Show.result("missing", () -> Files.readString(root.resolve("absent")));
    Show.result("missing stream", () -> new FileInputStream("absent"));
    Show.outcome("not empty", () -> Files.delete(root));
    try (var walk = Files.walk(root)) {
      for (Path path : walk.sorted(Comparator.reverseOrder()).toList()) {
        System.out.println(root.relativize(path));
        Files.delete(path);
      }
    }
  }
}
