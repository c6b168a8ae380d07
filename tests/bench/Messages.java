// Records are read by reflection, packed into buffers, checksummed, hashed and read back.
// group: objects

import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.zip.CRC32;

public class Messages {
  public record Order(long id, int quantity, String item) {}

  static long exchange(int count) throws Exception {
    Method[] getters = {Order.class.getMethod("id"), Order.class.getMethod("quantity"), Order.class.getMethod("item")};
    MessageDigest digest = MessageDigest.getInstance("SHA-256");
    ByteBuffer buffer = ByteBuffer.allocate(256);
    long total = 0;
    for (int i = 0; i < count; i++) {
      Order order = new Order(i * 31L, i % 500, "item number " + i % 97);
      buffer.clear();
      for (Method getter : getters) {
        Object value = getter.invoke(order);
        if (value instanceof Number number) {
          buffer.putLong(number.longValue());
        } else {
          buffer.put(value.toString().getBytes(StandardCharsets.UTF_8));
        }
      }
      CRC32 crc = new CRC32();
      crc.update(buffer.array(), 0, buffer.position());
      digest.update(buffer.array(), 0, buffer.position());
      buffer.flip();
      Order copy = new Order(buffer.getLong(), (int) buffer.getLong(),
          new String(buffer.array(), buffer.position(), buffer.remaining(), StandardCharsets.UTF_8));
      total += copy.equals(order) ? crc.getValue() : 0;
    }
    return total + ByteBuffer.wrap(digest.digest()).getLong();
  }
  static long iterate(int count) {
    try {
      return exchange(count);
    } catch (Exception thrown) {
      throw new AssertionError(thrown);
    }
  }
  public static void main(String[] args) {
    Harness.run(args, 150_000, Messages::iterate);
  }
}
