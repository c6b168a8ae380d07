// Files, sockets, the standard streams and formatting work from any node, and one node may go on with what another
// opened.
// stdin: first line
// stdin: second line
// options: -Dgreeting=hello
// stderr: a worker's complaint

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import support.Nodes;

public class InputAndOutput {
  static void standardStreams() throws InterruptedException {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (int node = 1; node <= 3; node++) {
      Nodes.run(node, () -> System.out.println(input.readLine()));
    }
    Nodes.run(1, () -> {
      System.out.println(String.format("%d %.2f %s %,d", 42, Math.PI, System.getProperty("greeting"), 1234567));
      System.err.println("a worker's complaint");
    });
  }

  static void files() throws Exception {
    OutputStream opened = Nodes.call(1, () -> new GZIPOutputStream(new FileOutputStream("notes.gz")));
    Nodes.run(2, () -> opened.write("written by one node, ".getBytes()));
    Nodes.run(3, () -> opened.write("and another".getBytes()));
    opened.close();
    Nodes.run(1, () -> {
      try (InputStream file = new GZIPInputStream(Files.newInputStream(Path.of("notes.gz")))) {
        System.out.println(new String(file.readAllBytes()));
      }
      Files.writeString(Files.createDirectory(Path.of("folder")).resolve("text"), "0123456789");
      try (FileChannel channel = FileChannel.open(Path.of("folder/text"))) {
        ByteBuffer part = ByteBuffer.allocate(4);
        channel.read(part, 3);
        System.out.println(new String(part.array()));
      }
      System.out.println(Arrays.toString(new File("folder").list()));
      Show.outcome("a missing file", () -> new FileInputStream("missing").close());
      Show.outcome("a missing path", () -> Files.size(Path.of("missing")));
    });
    System.out.println(Files.readString(Path.of("folder/text")));
  }

  static void sockets() throws Exception {
    try (ServerSocket server = Nodes.call(1, () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()))) {
      Nodes.Action echo = () -> {
        try (Socket socket = server.accept()) {
          socket.getOutputStream().write(new String(socket.getInputStream().readAllBytes()).toUpperCase().getBytes());
        }
      };
      Nodes.together(echo, () -> {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
          socket.connect(server.getLocalSocketAddress());
          socket.getOutputStream().write("over a socket".getBytes());
          socket.shutdownOutput();
          System.out.println(new String(socket.getInputStream().readAllBytes()));
        }
      });
    }
  }

  public static void main(String[] args) throws Exception {
    standardStreams();
    files();
    sockets();
  }
}
