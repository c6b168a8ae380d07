// Blocking sockets, datagrams and a selector, all between ports that this program opens on the loopback address.
// allow-jit: deoptimized

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

public class LoopbackSockets {
  static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  public static void main(String[] args) throws Throwable {
    try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK);
        Socket client = new Socket(LOOPBACK, server.getLocalPort()); Socket peer = server.accept()) {
      client.setSoTimeout(5);
      Show.result("nothing yet", () -> client.getInputStream().read());
      client.setSoTimeout(0);
      Thread sender = new Thread(() -> {
        try (OutputStream out = peer.getOutputStream()) {
          out.write(new byte[1 << 20]);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      });
      sender.start();
      System.out.println(client.getInputStream().readAllBytes().length);
      sender.join();
    }
    ServerSocket closing = new ServerSocket(0, 1, LOOPBACK);
    Thread acceptor = new Thread(() -> Show.result("closed under accept", closing::accept));
    acceptor.start();
    Thread.sleep(20);
    closing.close();
    acceptor.join();
    try (DatagramSocket socket = new DatagramSocket(0, LOOPBACK)) {
      socket.send(new DatagramPacket(new byte[] {1, 2, 3}, 3, socket.getLocalSocketAddress()));
      DatagramPacket packet = new DatagramPacket(new byte[8], 8);
      socket.receive(packet);
      System.out.println(packet.getLength() + " " + packet.getData()[2]);
    }
    try (Selector selector = Selector.open();
        ServerSocketChannel server = ServerSocketChannel.open().bind(new InetSocketAddress(LOOPBACK, 0));
        SocketChannel client = SocketChannel.open(server.getLocalAddress()); SocketChannel peer = server.accept()) {
      peer.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      System.out.println(selector.selectNow() + " " + client.write(ByteBuffer.wrap(new byte[5])) + " "
          + selector.select() + " " + peer.read(ByteBuffer.allocateDirect(9)));
    }
  }
}
