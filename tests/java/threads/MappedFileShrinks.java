// An access past the end of a mapped file throws InternalError, each time, and works again once the file has grown.
// allow-jit: deoptimized

import java.lang.invoke.*;
import java.nio.*;
import java.util.concurrent.FutureTask;

public class MappedFileShrinks {
  static final int BYTES = 1 << 16;
  static final int LAST = BYTES - 8;
  static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
  static final int[] TABLE = new int[256];

  static int lookUp(ByteBuffer buffer, int index) {
    return TABLE[buffer.get(index) & 0xff];
  }

  // In a cluster this thread is a worker's.
  public static void main(String[] args) throws Exception {
    var task = new FutureTask<>(MappedFileShrinks::run);
    new Thread(task).start();
    System.out.println(task.get());
  }

  static String run() throws Exception {
    var file = new Mappings.ShrinkingFile(BYTES);
    ByteBuffer buffer = file.buffer;
    for (int round = 0; round < 5000; round++) {
      Mappings.fill(buffer, 64);
      Mappings.sum(buffer, 64);
      lookUp(buffer, round);
    }
    for (int bytes : new int[] {100, BYTES, 100}) {
      file.resize(bytes);
      System.out.println("first page: " + file.attempt(() -> buffer.get(50)));
      System.out.println("get: " + file.attempt(() -> buffer.getLong(LAST)));
      System.out.println("put: " + file.attempt(() -> buffer.putInt(LAST, 3)));
      System.out.println("volatile: " + file.attempt(() -> INTS.setVolatile(buffer, LAST, 4)));
      System.out.println("look-up: " + file.attempt(() -> lookUp(buffer, LAST)));
      System.out.println("sum: " + file.attempt(() -> Mappings.sum(buffer, BYTES)));
      System.out.println("fill: " + file.attempt(() -> Mappings.fill(buffer, BYTES)));
      System.out.println("copy out: " + file.attempt(() -> buffer.get(0, new byte[BYTES])));
      System.out.println("copy in: " + file.attempt(() -> buffer.put(0, new byte[BYTES])));
      System.out.println("swapping copy: " + file.attempt(() -> buffer.asIntBuffer().get(0, new int[BYTES / 4])));
    }
    return "done";
  }
}
