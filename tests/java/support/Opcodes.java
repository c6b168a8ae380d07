// The access flags and opcodes that tests assemble with ClassBuilder.
package support;

public final class Opcodes {
  public static final int PUBLIC = 0x1;
  public static final int PRIVATE = 0x2;
  public static final int PROTECTED = 0x4;
  public static final int STATIC = 0x8;
  public static final int FINAL = 0x10;
  public static final int SUPER = 0x20;
  public static final int NATIVE = 0x100;
  public static final int INTERFACE = 0x600;
  public static final int ABSTRACT = 0x400;

  public static final int NOP = 0x00;
  public static final int ACONST_NULL = 0x01;
  public static final int ICONST_0 = 0x03;
  public static final int ICONST_1 = 0x04;
  public static final int LCONST_0 = 0x09;
  public static final int FCONST_0 = 0x0b;
  public static final int BIPUSH = 0x10;
  public static final int SIPUSH = 0x11;
  public static final int LDC_W = 0x13;
  public static final int ILOAD = 0x15;
  public static final int LLOAD = 0x16;
  public static final int ALOAD = 0x19;
  public static final int IALOAD = 0x2e;
  public static final int AALOAD = 0x32;
  public static final int BALOAD = 0x33;
  public static final int ISTORE = 0x36;
  public static final int LSTORE = 0x37;
  public static final int ASTORE = 0x3a;
  public static final int AASTORE = 0x53;
  public static final int BASTORE = 0x54;
  public static final int POP = 0x57;
  public static final int POP2 = 0x58;
  public static final int DUP = 0x59;
  public static final int DUP_X2 = 0x5b;
  public static final int DUP2 = 0x5c;
  public static final int DUP2_X1 = 0x5d;
  public static final int DUP2_X2 = 0x5e;
  public static final int SWAP = 0x5f;
  public static final int IADD = 0x60;
  public static final int ISUB = 0x64;
  public static final int IMUL = 0x68;
  public static final int IINC = 0x84;
  public static final int IFEQ = 0x99;
  public static final int IFGT = 0x9d;
  public static final int GOTO = 0xa7;
  public static final int JSR = 0xa8;
  public static final int RET = 0xa9;
  public static final int IRETURN = 0xac;
  public static final int ARETURN = 0xb0;
  public static final int RETURN = 0xb1;
  public static final int GETSTATIC = 0xb2;
  public static final int PUTSTATIC = 0xb3;
  public static final int GETFIELD = 0xb4;
  public static final int PUTFIELD = 0xb5;
  public static final int INVOKEVIRTUAL = 0xb6;
  public static final int INVOKESPECIAL = 0xb7;
  public static final int INVOKESTATIC = 0xb8;
  public static final int INVOKEINTERFACE = 0xb9;
  public static final int INVOKEDYNAMIC = 0xba;
  public static final int NEW = 0xbb;
  public static final int NEWARRAY = 0xbc;
  public static final int ARRAYLENGTH = 0xbe;
  public static final int ATHROW = 0xbf;
  public static final int CHECKCAST = 0xc0;
  public static final int MONITORENTER = 0xc2;
  public static final int MONITOREXIT = 0xc3;
  public static final int WIDE = 0xc4;
  public static final int GOTO_W = 0xc8;
  public static final int JSR_W = 0xc9;

  private Opcodes() {}
}
