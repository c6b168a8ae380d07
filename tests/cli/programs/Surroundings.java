import java.io.*;
import java.lang.management.ManagementFactory;
import java.nio.file.*;
import java.util.*;
import javax.management.ObjectName;
import javax.management.remote.*;

/** Uses what the process is given from outside: its limits, its standard streams, and a JMX server. */
public class Surroundings {
  static void openFiles(int count) {
    List<InputStream> files = new ArrayList<>();
    try {
      while (files.size() < count) files.add(new FileInputStream("/dev/null"));
      // A selector must cope with descriptors beyond the 1,024 that select() can name.
      try (var selector = java.nio.channels.Selector.open()) {
        selector.wakeup().select();
      }
      System.out.println("all open");
    } catch (IOException full) {
      System.out.println("too many");
    }
  }

  static void useStreams() throws IOException {
    System.out.println("to stdout");
    System.err.println("to stderr");
    String input;
    try {
      input = "read " + System.in.read();
    } catch (IOException closed) {
      input = "unreadable";
    }
    System.in.close();
    Files.writeString(Path.of("streams.txt"), input + " " + System.out.checkError() + " " + new BitSet());
  }

  static void askOwnServer(String port) throws Exception {
    JMXServiceURL address = new JMXServiceURL("service:jmx:rmi:///jndi/rmi://127.0.0.1:" + port + "/jmxrmi");
    try (JMXConnector connector = JMXConnectorFactory.connect(address)) {
      Object pid = connector.getMBeanServerConnection().getAttribute(new ObjectName("java.lang:type=Runtime"), "Pid");
      System.out.println(pid.equals(ProcessHandle.current().pid()));
    }
  }

  static void collectVerbosely() {
    for (boolean verbose : new boolean[] {false, true, false}) {
      ManagementFactory.getMemoryMXBean().setVerbose(verbose);
      System.out.println(ManagementFactory.getMemoryMXBean().isVerbose());
      System.gc();
    }
    ManagementFactory.getClassLoadingMXBean().setVerbose(true);
    new BitSet().set(1);
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "files" -> new Thread(() -> openFiles(1500)).start();
      case "streams" -> useStreams();
      case "jmx" -> askOwnServer(args[1]);
      case "verbose" -> collectVerbosely();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
