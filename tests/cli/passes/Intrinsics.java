import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;

// pass: buildGraph
class Intrinsics {
  // CHECK-LABEL: Intrinsics.squareRoot(
  // AFTER: [[ROOT:Math[0-9]+]] Parameter
  // AFTER-NEXT: Return{{[0-9]+}} [[ROOT]]
  static double squareRoot(double x) {
    return Math.sqrt(x);
  }

  // CHECK-LABEL: Intrinsics.bitCount(
  // AFTER: [[COUNT:Math[0-9]+]] Parameter
  // AFTER-NEXT: Return{{[0-9]+}} [[COUNT]]
  static int bitCount(int x) {
    return Integer.bitCount(x);
  }

  // CHECK-LABEL: Intrinsics.square(
  // AFTER: Multiply{{[0-9]+}} [[X:Parameter[0-9]+]] [[X]]
  static double square(double x) {
    return Math.pow(x, 2);
  }

  // CHECK-LABEL: Intrinsics.cubeIsNotMultipliedOut(
  // AFTER-NOT: Multiply
  // AFTER: PureCall{{[0-9]+}} Parameter{{[0-9]+}} 3d
  static double cubeIsNotMultipliedOut(double x) {
    return Math.pow(x, 3);
  }

  static double sqrt(double x) {
    return x / 2;
  }

  // CHECK-LABEL: Intrinsics.namesakeIsNoIntrinsic(
  // AFTER-NOT: Math
  // AFTER: Divide
  static double namesakeIsNoIntrinsic(double x) {
    return sqrt(x);
  }

  // CHECK-LABEL: Intrinsics.classOf(
  // AFTER: Mirror{{[0-9]+}} ClassWord
  static Class<?> classOf(Object object) {
    return object.getClass();
  }

  // CHECK-LABEL: Intrinsics.isInstanceOfConstant(
  // AFTER: InstanceOf{{.*}} java.lang.Number
  static boolean isInstanceOfConstant(Object object) {
    return Number.class.isInstance(object);
  }

  // CHECK-LABEL: Intrinsics.currentThread(
  // AFTER: Return{{[0-9]+}} CurrentThread
  static Thread currentThread() {
    return Thread.currentThread();
  }

  // CHECK-LABEL: Intrinsics.compareAndSet(
  // AFTER: CompareAndExchange
  static boolean compareAndSet(AtomicInteger atomic) {
    return atomic.compareAndSet(0, 1);
  }

  // CHECK-LABEL: Intrinsics.copy(
  // AFTER: LeafCall{{[0-9]+}} AddressOf{{[0-9]+}} AddressOf
  static void copy(int[] from, int[] to, int length) {
    System.arraycopy(from, 0, to, 0, length);
  }

  // CHECK-LABEL: Intrinsics.copyOfUnknownTypeAsksTheRuntime(
  // AFTER-NOT: LeafCall
  // AFTER: RuntimeCall
  static void copyOfUnknownTypeAsksTheRuntime(boolean ofInts, int[] ints, long[] longs) {
    Object array = ofInts ? ints : longs;
    System.arraycopy(array, 0, array, 1, 8);
  }

  // CHECK-LABEL: Intrinsics.equalArrays(
  // AFTER: LeafCall
  static boolean equalArrays(int[] left, int[] right) {
    return Arrays.equals(left, right);
  }

  // CHECK-LABEL: Intrinsics.equalStrings(
  // AFTER: LeafCall
  static boolean equalStrings(String left, String right) {
    return left.equals(right);
  }

  // CHECK-LABEL: Intrinsics.checksum(
  // AFTER: LeafCall{{.*}} AddressOf
  static void checksum(CRC32 crc, byte[] bytes) {
    crc.update(bytes, 0, bytes.length);
  }

  // The search for bytes that are not ASCII.
  // CHECK-LABEL: Intrinsics.encode(
  // AFTER: LeafCall{{[0-9]+}} Pi{{[0-9]+}} 0 ArrayLength
  static byte[] encode(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  static final BigInteger LARGE = BigInteger.TEN.pow(40);

  // CHECK-LABEL: Intrinsics.multiply(
  // AFTER: LeafCall{{.*}} ArrayLength{{[0-9]+}} NewArray
  static BigInteger multiply() {
    return LARGE.multiply(LARGE);
  }

  static MessageDigest sha256;

  // CHECK-LABEL: Intrinsics.digest(
  // AFTER: LeafCall{{[0-9]+}} AddressOf{{[0-9]+}} AddressOf
  static void digest(byte[] block) throws NoSuchAlgorithmException {
    if (sha256 == null)
      sha256 = MessageDigest.getInstance("SHA-256");
    sha256.update(block);
  }
}
