// RMI and JMX over loopback. Exporting an object starts RMI's own threads, none of which may die.
// allow-jit: deoptimized
// stress-every: 5000

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.rmi.server.UnicastRemoteObject;
import java.util.List;
import javax.management.ObjectName;
import javax.management.remote.JMXServiceURL;
import javax.management.remote.rmi.*;

public class RemoteMethods {
  public interface Divider extends Remote {
    List<Integer> divide(int a, int b) throws RemoteException;
  }

  static ServerSocket onLoopback(int port) throws IOException {
    return new ServerSocket(port, 5, InetAddress.getLoopbackAddress());
  }

  /** Its state once it has asked how long ago the heap was collected. */
  static Thread.State settledCollectorDaemon() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!thread.getName().equals("RMI GC Daemon"))
        continue;
      Thread.State state;
      while ((state = thread.getState()) == Thread.State.RUNNABLE || state == Thread.State.BLOCKED) Thread.sleep(1);
      return state;
    }
    return Thread.State.TERMINATED;
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("java.rmi.server.hostname", "127.0.0.1");
    Divider local = (a, b) -> List.of(a / b, a % b);
    Divider stub = (Divider) UnicastRemoteObject.exportObject(local, 0, null, RemoteMethods::onLoopback);
    Show.result("call", () -> stub.divide(7, 2));
    Show.result("failing call", () -> stub.divide(7, 0));
    System.out.println(settledCollectorDaemon());
    UnicastRemoteObject.unexportObject(local, true);

    RMIServerImpl endpoint = new RMIJRMPServerImpl(0, null, RemoteMethods::onLoopback, null);
    JMXServiceURL address = new JMXServiceURL("service:jmx:rmi://127.0.0.1");
    var server = new RMIConnectorServer(address, null, endpoint, ManagementFactory.getPlatformMBeanServer());
    server.start();
    try (RMIConnector client = new RMIConnector((RMIServer) endpoint.toStub(), null)) {
      client.connect();
      ObjectName runtime = new ObjectName("java.lang:type=Runtime");
      System.out.println(client.getMBeanServerConnection().getAttribute(runtime, "SpecVersion"));
    }
    server.stop();
  }
}
