// A class file cut off at any byte, or failing a format check, raises ClassFormatError. No damage crashes the VM.
// allow-jit: deoptimized
// stress-every: 1000

import static support.Opcodes.*;

import java.util.*;

public class MalformedClassFiles {
  static class Sample {
    static final long WIDE = 1L << 40;
    static final String TEXT = "text";
    @Deprecated
    int work(int x) {
      try {
        return 10 / x;
      } catch (ArithmeticException e) {
        return 0;
      }
    }
  }
  static void attempt(String label, byte[] bytes) {
    Show.outcome(label, () -> new BytesLoader().define(bytes));
  }
  static byte[] with(byte[] bytes, int at, int value) {
    byte[] copy = bytes.clone();
    copy[at] = (byte) value;
    return copy;
  }
  public static void main(String[] args) {
    byte[] sound = BytesLoader.read("MalformedClassFiles$Sample");
    attempt("sound", sound);
    Set<String> outcomes = new TreeSet<>();
    for (int length = 0; length < sound.length; length++) {
      try {
        new BytesLoader().define(Arrays.copyOf(sound, length));
        outcomes.add("accepted " + length);
      } catch (LinkageError e) {
        outcomes.add(e.getClass().getName());
      }
    }
    System.out.println("truncated: " + outcomes);
    attempt("extra byte", Arrays.copyOf(sound, sound.length + 1));
    attempt("magic", with(sound, 0, 0));
    attempt("newer version", with(sound, 7, 65));
    attempt("ancient version", with(sound, 7, 44));
    attempt("preview", with(with(sound, 4, 255), 5, 255));
    attempt("unknown tag", with(sound, 10, 99));
    attempt("bad UTF-8", BytesLoader.patch(sound, "text", "te\u00fft"));
    attempt("bad descriptor", BytesLoader.patch(sound, "(I)I", "(I)Q"));
    attempt("bad method name", BytesLoader.patch(sound, "work", "wo;k"));
    attempt("no code", BytesLoader.patch(sound, "Code", "Mode"));
    attempt("duplicate field", new ClassBuilder(55, "A").field(0, "f", "I").field(0, "f", "I").toBytes());
    attempt("duplicate method", new ClassBuilder(55, "A").returning(0, "m", "a").returning(0, "m", "b").toBytes());
    attempt("public and private", new ClassBuilder(55, "A").field(PUBLIC | PRIVATE, "f", "I").toBytes());
    attempt("void field", new ClassBuilder(55, "A").field(0, "f", "V").toBytes());
    attempt("final and abstract", new ClassBuilder(55, FINAL | ABSTRACT, "A", "java/lang/Object").toBytes());
    ClassBuilder dangling = new ClassBuilder(55, "A");
    dangling.constant(7, 9999);
    attempt("index outside the pool", dangling.toBytes());
    int tried = 0;
    for (int at = 0; at < sound.length; at++) {
      for (int value : new int[] {0, 1, 0x7f, 0xff}) {
        try {
          new BytesLoader().define(with(sound, at, value));
        } catch (LinkageError e) {
          Objects.requireNonNull(e.getMessage());
        }
        tried++;
      }
    }
    System.out.println("survived every damaged byte: " + (tried == 4 * sound.length));
  }
}
