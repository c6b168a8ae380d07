// Folds many results into one line of output. The order counts, and so does the sign of zero; all NaNs are one value.
final class Digest {
  private long state = 1;
  void add(long value) {
    state = (state ^ value) * 0x9E3779B97F4A7C15L + (state >>> 29);
  }
  void add(double value) {
    add(Double.doubleToLongBits(value));
  }
  void add(boolean value) {
    add(value ? 1 : 2);
  }
  void add(String value) {
    add(value == null ? -1 : value.hashCode());
  }
  void addThrown(Throwable thrown) {
    add(thrown.getClass().getName());
  }
  /** Prints the state and starts afresh. */
  void print(String label) {
    System.out.println(label + " " + Long.toHexString(state));
    state = 1;
  }
}
