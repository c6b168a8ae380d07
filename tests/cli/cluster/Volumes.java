import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A worker moves so many megabytes between the nodes, in the way that the first argument names. */
public class Volumes {
  static long sum;

  static void move(String way, int bytes, ByteBuffer direct, long[] array) throws IOException {
    switch (way) {
      case "write-raw" -> direct.put(new byte[bytes]);
      case "read-raw" -> direct.get(new byte[bytes]);
      case "call" -> {
        try (FileOutputStream file = new FileOutputStream("written")) {
          byte[] data = new byte[bytes];
          Arrays.fill(data, (byte) 1); // Zeros would not cross.
          file.write(data);
        }
      }
      default -> sum = array[0] + array[array.length - 1];
    }
  }

  public static void main(String[] args) throws InterruptedException {
    String way = args[0];
    int megabytes = Integer.parseInt(args[1]);
    ByteBuffer direct = way.endsWith("raw") ? ByteBuffer.allocateDirect(megabytes << 20) : null;
    long[] array = new long[way.equals("array") ? megabytes << 17 : 1];
    array[0] = 40;
    array[array.length - 1] += 2;
    Thread worker = new Thread(() -> {
      try {
        move(way, megabytes << 20, direct, array);
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    });
    worker.start();
    worker.join();
    System.out.println(sum);
  }
}
