// Assembles the class files that javac cannot emit. Code that branches needs version 49, or a `frame` at each target.

import static support.Opcodes.*;

import java.io.*;
import java.util.*;

final class ClassBuilder {
  /** A big-endian byte buffer. */
  static class Bytes extends ByteArrayOutputStream {
    Bytes u2(int... values) {
      for (int value : values) {
        write(value >> 8);
        write(value);
      }
      return this;
    }
    Bytes u4(int value) {
      return u2(value >> 16, value);
    }
    Bytes append(Bytes other) {
      writeBytes(other.toByteArray());
      return this;
    }
  }

  /** The body of one method. */
  final class Code {
    private record Jump(int from, String label, int width) {}
    private record Handler(String from, String to, String target, int type) {}
    private final List<Handler> handlers = new ArrayList<>();
    private final Bytes frames = new Bytes();
    private int frameCount;
    private int lastFrameBci = -1;
    private final Bytes bytes = new Bytes();
    private final Map<String, Integer> labels = new HashMap<>();
    private final List<Jump> jumps = new ArrayList<>();

    /** Appends opcodes and one-byte operands. */
    Code op(int... values) {
      for (int value : values) {
        bytes.write(value);
      }
      return this;
    }
    Code indexed(int opcode, int index) {
      return op(opcode, index >> 8, index);
    }
    Code text(String value) {
      return indexed(LDC_W, constant(8, utf8(value)));
    }
    Code create(String type) {
      return indexed(NEW, type(type)).op(DUP).member(INVOKESPECIAL, type, "<init>", "()V");
    }
    Code member(int opcode, String owner, String member, String descriptor) {
      int tag = opcode <= PUTFIELD ? 9 : opcode == INVOKEINTERFACE ? 11 : 10;
      indexed(opcode, constant(tag, type(owner), nameAndType(member, descriptor)));
      return opcode == INVOKEINTERFACE ? op(1, 0) : this; // Interface calls take only a receiver.
    }
    Code label(String label) {
      labels.put(label, bytes.size());
      return this;
    }
    Code jump(int opcode, String label) {
      int width = opcode == GOTO_W || opcode == JSR_W ? 4 : 2;
      jumps.add(new Jump(bytes.size(), label, width));
      return op(opcode).op(new int[width]);
    }
    Code handler(String from, String to, String target, String caught) {
      handlers.add(new Handler(from, to, target, caught == null ? 0 : type(caught)));
      return this;
    }
    /**
     * A stack map frame here. Each string lists types between spaces: -, I, F, D, J, null, this, new@BCI or a class.
     */
    Code frame(String locals, String stack) {
      frames.write(255);
      frames.u2(bytes.size() - lastFrameBci - 1);
      lastFrameBci = bytes.size();
      frameCount++;
      for (String list : List.of(locals, stack)) {
        List<String> types = list.isEmpty() ? List.of() : List.of(list.split(" "));
        frames.u2(types.size());
        for (String type : types) {
          int tag = List.of("-", "I", "F", "D", "J", "null", "this").indexOf(type);
          boolean isNew = type.startsWith("new@");
          frames.write(tag >= 0 ? tag : isNew ? 8 : 7);
          if (tag < 0) {
            frames.u2(isNew ? Integer.parseInt(type.substring(4)) : type(type));
          }
        }
      }
      return this;
    }
    /** Appends a stack map frame byte for byte. */
    Code rawFrame(int... values) {
      for (int value : values) {
        frames.write(value);
      }
      frameCount++;
      return this;
    }
    private Bytes attribute() {
      byte[] code = bytes.toByteArray();
      for (Jump jump : jumps) {
        int offset = labels.get(jump.label) - jump.from;
        for (int i = 0; i < jump.width; i++) {
          code[jump.from + jump.width - i] = (byte) (offset >> 8 * i);
        }
      }
      Bytes body = new Bytes().u2(12, 12).u4(code.length);
      body.writeBytes(code);
      body.u2(handlers.size());
      for (Handler handler : handlers) {
        body.u2(labels.get(handler.from), labels.get(handler.to), labels.get(handler.target), handler.type);
      }
      body.u2(frameCount == 0 ? 0 : 1);
      if (frameCount > 0) {
        body.u2(utf8("StackMapTable")).u4(frames.size() + 2).u2(frameCount).append(frames);
      }
      return new Bytes().u2(utf8("Code")).u4(body.size()).append(body);
    }
  }

  private record Member(int flags, int name, int descriptor, Code code) {}

  final String name;
  private final int version;
  private final Bytes header = new Bytes();
  private final Bytes pool = new Bytes();
  private final Bytes bootstraps = new Bytes();
  private final List<Member> fields = new ArrayList<>();
  private final List<Member> methods = new ArrayList<>();
  private int poolCount = 1;
  private int bootstrapCount;

  /** A class gets a public constructor without arguments. */
  ClassBuilder(int version, int flags, String name, String parent, String... interfaces) {
    this.name = name;
    this.version = version;
    header.u2(flags, type(name), type(parent), interfaces.length);
    for (String implemented : interfaces) {
      header.u2(type(implemented));
    }
    if ((flags & INTERFACE) != INTERFACE) {
      method(PUBLIC, "<init>", "()V").op(ALOAD, 0).member(INVOKESPECIAL, parent, "<init>", "()V").op(RETURN);
    }
  }
  ClassBuilder(int version, String name) {
    this(version, PUBLIC | SUPER, name, "java/lang/Object");
  }

  int utf8(String text) {
    pool.write(1);
    try {
      new DataOutputStream(pool).writeUTF(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return poolCount++;
  }
  int constant(int tag, int... indices) {
    pool.write(tag);
    pool.u2(indices);
    return poolCount++;
  }
  int type(String type) {
    return constant(7, utf8(type));
  }
  int nameAndType(String member, String descriptor) {
    return constant(12, utf8(member), utf8(descriptor));
  }
  int staticHandle(String owner, String method, String descriptor) {
    return handle(6, constant(10, type(owner), nameAndType(method, descriptor)));
  }
  int handle(int kind, int member) {
    pool.write(15);
    pool.write(kind);
    pool.u2(member);
    return poolCount++;
  }
  int bootstrap(int handle, int... arguments) {
    bootstraps.u2(handle, arguments.length).u2(arguments);
    return bootstrapCount++;
  }
  ClassBuilder field(int flags, String field, String descriptor) {
    fields.add(new Member(flags, utf8(field), utf8(descriptor), null));
    return this;
  }
  Code method(int flags, String method, String descriptor) {
    Code code = (flags & (ABSTRACT | NATIVE)) == 0 ? new Code() : null;
    methods.add(new Member(flags, utf8(method), utf8(descriptor), code));
    return code;
  }
  /** Adds a method without arguments that returns a fixed string. */
  ClassBuilder returning(int flags, String method, String text) {
    method(flags, method, "()Ljava/lang/String;").text(text).op(ARETURN);
    return this;
  }
  byte[] toBytes() {
    Bytes body = new Bytes().append(header);
    for (List<Member> members : List.of(fields, methods)) {
      body.u2(members.size());
      for (Member member : members) {
        body.u2(member.flags, member.name, member.descriptor, member.code == null ? 0 : 1);
        if (member.code != null) {
          body.append(member.code.attribute());
        }
      }
    }
    if (bootstrapCount == 0) {
      body.u2(0);
    } else {
      body.u2(1, utf8("BootstrapMethods")).u4(bootstraps.size() + 2).u2(bootstrapCount).append(bootstraps);
    }
    return new Bytes().u4(0xCAFEBABE).u2(0, version, poolCount).append(pool).append(body).toByteArray();
  }
}
