// Object graphs with cycles, hooks, records and enums round-trip, and the bytes equal stock java's.
// allow-jit: deoptimized

import java.io.*;
import java.util.*;

public class Serialization {
  static class Plain {
    int inherited = 1;
    Plain() {
      System.out.println("constructor of the first plain superclass");
    }
  }
  // Without a declared version, one is computed from what reflection reports about the class.
  @SuppressWarnings("serial")
  static class Node extends Plain implements Serializable {
    static final List<String> LOADED = new ArrayList<>();
    final long id;
    transient int cache = 5;
    Node next;
    Object payload;
    Node(long id) {
      this.id = id;
      inherited = 2;
    }
    private void writeObject(ObjectOutputStream out) throws IOException {
      out.defaultWriteObject();
      out.writeUTF("extra" + id);
    }
    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      LOADED.add(in.readUTF());
    }
  }
  record Point(int x, double y) implements Serializable {}
  static byte[] write(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }
  public static void main(String[] args) throws Throwable {
    Node first = new Node(1);
    first.next = new Node(2);
    first.next.next = first;
    first.payload = new Object[] {new Point(3, -0.5), Thread.State.BLOCKED, new float[] {1.5f},
        new TreeMap<>(Map.of("k", List.of(1L))), String.class};
    byte[] bytes = write(first);
    Node copy = (Node) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    System.out.println(Arrays.hashCode(bytes) + " " + ObjectStreamClass.lookup(Node.class).getSerialVersionUID());
    System.out.println((copy.next.next == copy) + " " + copy.next.id + " " + copy.cache + " " + copy.inherited + " "
        + Arrays.deepToString((Object[]) copy.payload) + Node.LOADED);
    System.out.println(
        ((Throwable) new ObjectInputStream(new ByteArrayInputStream(write(new IOException("sent")))).readObject())
            .getStackTrace()[0]);
    Show.result("not serializable", () -> write(new Object()));
  }
}
