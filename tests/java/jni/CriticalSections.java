// Whether or not a critical section gets a copy, it loses no write, and tells the truth about which it got.

import java.util.Arrays;

public class CriticalSections {
  /** Sets the first and the last byte, and meanwhile waits for a call of `finishOthersWrite`. */
  static native void writeEnds(byte[] array, int length);
  static native void awaitSection();
  static native void finishOthersWrite();
  /** Writes through one section on the array, and reads through another. */
  static native int writeAndReadAlias(int[] array);
  /** Whether the array kept a write that was aborted exactly if the section said that it was no copy. */
  static native boolean abortMatchesAnswer(long[] array);
  /** Without asking whether it has a copy. */
  static native void writeAndAbort(long[] array);

  public static void main(String[] args) throws InterruptedException {
    System.loadLibrary("CriticalSections");
    for (int length : new int[] {3, 1000, 100_000}) {
      byte[] bytes = new byte[length];
      Thread other = new Thread(() -> {
        awaitSection();
        bytes[1] = 41;
        bytes[length / 2] += 1;
        finishOthersWrite();
      });
      other.start();
      writeEnds(bytes, length);
      other.join();
      System.out.println(Arrays.toString(new byte[] {bytes[0], bytes[1], bytes[length / 2], bytes[length - 1]}));

      int[] ints = new int[length];
      System.out.println(writeAndReadAlias(ints) + " " + ints[0]);
      long[] longs = new long[length];
      writeAndAbort(longs);
      System.out.println(abortMatchesAnswer(longs) + " " + longs[1]);
    }
  }
}
