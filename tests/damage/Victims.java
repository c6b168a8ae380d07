import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.*;

/** The classes that get damaged. Between them they use every kind of instruction, and none reaches outside the VM. */
public final class Victims {
  /** Ends most of the loops that damage makes endless. */
  public abstract static class Base implements Callable<Object> {
    private int fuel = 50_000;
    protected long inherited = 7;

    protected final void burn() {
      if (fuel-- < 0) {
        throw new IllegalStateException("out of fuel");
      }
    }
    public int size() {
      return 3;
    }
  }

  public static class Arithmetic extends Base {
    @Override
    public Object call() {
      int word = 17;
      long wide = inherited;
      float single = 1.5f;
      double exact = 0.25;
      for (int i = 1; i < 40; i++) {
        burn();
        word = (word * 31 + i) % 1009 ^ word >>> 3 | (byte) wide & (short) -i;
        wide = wide * 6364136223846793005L + (wide >> i) / i - (char) word;
        single = single < i ? single * 1.25f + word : -single % 7;
        exact += wide > 0 ? exact / i : (double) single - (long) exact;
      }
      return new Object[] {word, wide, single, exact};
    }
  }

  public static class Tables extends Base {
    @Override
    public Object call() {
      int[][] grid = new int[4][6];
      byte[] bytes = {1, 2, 3, 4};
      long[] longs = new long[6];
      char[] chars = "victim".toCharArray();
      double[] doubles = new double[6];
      Object[] objects = new String[2];
      for (int row = 0; row < grid.length; row++) {
        for (int column = 0; column < grid[row].length; column++) {
          burn();
          longs[column] += grid[row][column] = bytes[row]++ * chars[column];
          doubles[column] -= longs[column]--;
        }
      }
      objects[1] = new String(chars);
      return new Object[] {grid, bytes.clone(), longs, doubles, objects};
    }
  }

  public static class Switches extends Base {
    @Override
    public Object call() {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < 9; i++) {
        burn();
        text.append(switch (i) {
          case 0, 1 -> "low";
          case 2 -> 'c';
          case 3 -> i * 2L;
          default -> null;
        });
        switch (i * 100) {
          case 100 -> text.reverse();
          case 700 -> text.setLength(4);
          default -> text.append(i);
        }
      }
      return text.toString();
    }
  }

  public static class Handlers extends Base {
    @Override
    public Object call() {
      long total = 0;
      for (int i = -2; i < 4; i++) {
        burn();
        try {
          try {
            total += 12 / i + "ab".charAt(i);
          } catch (ArithmeticException e) {
            throw new UnsupportedOperationException(e);
          } finally {
            total *= 3;
          }
        } catch (IndexOutOfBoundsException | UnsupportedOperationException e) {
          total += e.getCause() == null ? 1 : 2;
        }
      }
      return total;
    }
  }

  public static class Monitors extends Base {
    private volatile int count;

    @Override
    public synchronized Object call() {
      Object lock = new int[1];
      for (int i = 0; i < 5; i++) {
        burn();
        synchronized (lock) {
          synchronized (Monitors.class) {
            if (++count == 4) {
              return count;
            }
          }
        }
      }
      return null;
    }
  }

  public static class Fields extends Base implements Cloneable {
    static final long SEED = 1L << 40;
    static String label = "label";
    private final Fields next;
    private short small;
    private double real;

    public Fields() {
      this(new Fields(null, 1), label.isEmpty() ? 2 : 3);
    }
    private Fields(Fields next, int value) {
      this.next = next;
      real = small = (short) value;
    }
    @Override
    public Object call() throws CloneNotSupportedException {
      Fields copy = (Fields) clone();
      copy.next.real += inherited++ + SEED;
      return new Object[] {label = label.concat("!"), copy.small++, next.real, copy.next == next};
    }
  }

  public static class Calls extends Base {
    @Override
    public int size() {
      return super.size() + 1;
    }
    private long fibonacci(long n) {
      burn();
      return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }
    @Override
    public Object call() {
      Collection<Number> numbers = size() > 3 ? new ArrayList<>() : new ArrayDeque<>();
      numbers.add(fibonacci(9));
      numbers.add(size() == 0 ? Integer.valueOf(1) : (Number) Double.valueOf(2));
      int sum = 0;
      for (Number number : numbers) {
        burn();
        sum += number instanceof Long wide ? wide.hashCode() : number.intValue();
      }
      return sum;
    }
  }

  public static class Lambdas extends Base {
    @Override
    public Object call() {
      long captured = inherited;
      IntFunction<String> name = i -> i + ":" + captured;
      Supplier<List<String>> fresh = ArrayList::new;
      List<String> names = fresh.get();
      names.add(name.apply(size()));
      return names;
    }
  }

  private Victims() {}
}
