// Direct buffers, open files and the keys of a weak map are released once their shared owners are unreachable.
// options: -Xmx16m

import java.io.*;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import support.Nodes;

public class SharedResources {
  static volatile Object handedOver;

  static void directBuffers() throws InterruptedException {
    int sum = 0;
    for (int i = 0; i < 12; i++) {
      Nodes.run(1 + i % 2, () -> handedOver = ByteBuffer.allocateDirect(2 << 20).put(0, (byte) 1));
      sum += ((ByteBuffer) handedOver).get(0);
    }
    System.out.println(sum);
  }

  static void files() throws IOException, InterruptedException {
    Path path = Files.createTempFile("shared", ".txt");
    Nodes.run(1, () -> handedOver = new FileInputStream(path.toFile()));
    FileDescriptor descriptor = Nodes.call(2, () -> ((FileInputStream) handedOver).getFD());
    System.gc();
    System.out.println(descriptor.valid());
    handedOver = descriptor = null;
    System.out.println(Await.collected(
        () -> Arrays.stream(new File("/proc/self/fd").listFiles()).noneMatch(open -> leadsTo(open, path))));
    Files.delete(path);
  }

  static boolean leadsTo(File open, Path path) {
    try {
      return Files.isSameFile(open.toPath(), path);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }

  static void cleanersAndWeakMaps() throws InterruptedException {
    Cleaner cleaner = Cleaner.create();
    AtomicInteger cleaned = new AtomicInteger();
    Map<Object, Integer> map = Collections.synchronizedMap(new WeakHashMap<>());
    Object[] keys = new Object[4];
    Nodes.each(keys.length, number -> cleaner.register(keys[number] = new Object(), cleaned::incrementAndGet));
    Nodes.each(keys.length, number -> map.put(keys[keys.length - 1 - number], number));
    Arrays.fill(keys, 1, keys.length, null);
    System.out.println(Await.collected(() -> cleaned.get() == 3 && map.size() == 1) + " " + map.get(keys[0]));
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    directBuffers();
    files();
    cleanersAndWeakMaps();
  }
}
