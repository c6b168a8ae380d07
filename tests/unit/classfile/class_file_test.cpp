// What the parser reads from good files, and the cause that it names for each kind of bad one.
#include "vm/classfile/class_file.h"

#include <doctest/doctest.h>

#include "tests/unit/class_builder.h"

namespace ferry::test {
namespace {

using namespace vm;
using Builder = ClassBuilder;

constexpr int kInterfaceFlags = kPublic | kInterface | kAbstract;

doctest::String faultOf(std::vector<uint8_t> bytes) {
  ParsedClassFile parsed = parseClassFile(std::move(bytes), Trust::Untrusted);
  auto* error = std::get_if<ClassFileError>(&parsed);
  return error == nullptr ? "accepted" : error->message.c_str();
}

using Edit = void (*)(Builder&);

doctest::String faultOf(Edit edit, int version) {
  Builder builder("Example", version);
  edit(builder);
  return faultOf(builder.build());
}

void checkRefused(const char* cause, Edit edit) {
  CHECK(faultOf(edit, kNewestClassVersion) == doctest::Contains(cause));
}

void checkRefusedSince(int version, const char* cause, Edit edit) {
  CAPTURE(std::string(cause));
  CHECK(faultOf(edit, version - 1) == "accepted");
  CHECK(faultOf(edit, version) == doctest::Contains(cause));
}

void addCodeAttribute(Builder& b, std::string_view name, const Blob& data) {
  b.addStaticMethod("run", "()V", {.bytecode = Opcode::return_, .attributes = {b.attribute(name, data)}});
}

void addHandler(Builder& b, ExceptionHandler handler) {
  b.addStaticMethod("run", "()V", {.bytecode = {Opcode::nop, Opcode::return_}, .handlers = {handler}});
}

Blob localVariable(Builder& b, int length, std::string_view descriptor, int slot) {
  return {u2(0), u2(length), u2(b.utf8("x")), u2(b.utf8(descriptor)), u2(slot)};
}

TEST_CASE("a class file gives its names, members and constants") {
  Builder b("pkg/Example");
  b.interfaces = {u2(b.classNamed("java/lang/Runnable"))};
  b.addField(kStatic, "big", "J", {b.attribute("ConstantValue", u2(b.longInteger(-2)))});
  b.addField(0, "ignored", "I", {b.attribute("ConstantValue", u2(999))});
  uint16_t callee = b.methodRef("Other", "call", "(I)V");
  b.addAttribute("SourceFile", u2(b.utf8("Example.java")));
  b.addAttribute("NestMembers", counted({u2(b.classNamed("Other"))}));
  auto file = b.parse();

  CHECK(file->name == "pkg/Example");
  CHECK(file->superName == "java/lang/Object");
  CHECK(file->interfaceNames.at(0) == "java/lang/Runnable");
  CHECK(file->pool.bits(file->fields[0].constantValue) == static_cast<uint64_t>(-2));
  CHECK(file->pool.tag(file->fields[0].constantValue + 1) == ConstantTag::Unusable);
  CHECK(file->fields[1].constantValue == 0);
  CHECK(file->pool.member(callee).descriptor == "(I)V");
  CHECK(file->pool.text(file->pool.member(callee).classIndex) == "Other");
  CHECK(file->sourceFile() == "Example.java");
  CHECK(file->indexList(file->attributes, "NestMembers") == std::vector<uint16_t>{b.classNamed("Other")});
  CHECK(file->indexList(file->attributes, "PermittedSubclasses").empty());
}

TEST_CASE("line numbers may be unordered and spread over several tables") {
  Builder b;
  std::vector<Blob> tables{b.attribute("LineNumberTable", counted({{u2(3), u2(30)}, {u2(1), u2(10)}})),
                           b.attribute("LineNumberTable", counted({{u2(2), u2(20)}}))};
  b.addStaticMethod("run", "()V", {.bytecode = {0, 0, 0, 0, Opcode::return_}, .attributes = tables});
  auto file = b.parse();
  std::vector<int> lines(5);
  for (uint32_t bci = 0; bci < lines.size(); bci++) lines[bci] = file->lineNumber(file->methods[0], bci);
  CHECK(lines == std::vector{-1, 10, 20, 30, 30});
}

TEST_CASE("the VM's annotations are found behind others") {
  Builder b;
  Blob other{u2(b.utf8("LOther;")), u2(1), u2(b.utf8("value")), '[', counted({{'e', u4(0)}, {'@', u2(1), u2(0)}})};
  Blob hidden{u2(b.utf8("Ljdk/internal/vm/annotation/Hidden;")), u2(0)};
  b.addMethod(kNative, "run", "()V", {b.attribute("RuntimeVisibleAnnotations", counted({other, hidden}))});
  b.addMethod(kNative, "garbled", "()V", {b.attribute("RuntimeVisibleAnnotations", {9, 9, 9})});
  auto file = b.parse();
  CHECK(file->methods[0].vmAnnotations == kHidden);
  CHECK(file->methods[1].vmAnnotations == 0);
}

TEST_CASE("an attribute newer than its file is neither checked nor found") {
  Builder b("Example", 54);
  b.addAttribute("NestHost", 1);
  auto file = b.parse();
  CHECK(file->attributes.find(file->pool, "NestHost").data() == nullptr);
}

TEST_CASE("unsupported versions are refused with the fix") {
  auto faultAt = [](int major, int minor) {
    Builder b("Example", major);
    b.minorVersion = minor;
    return faultOf(b.build());
  };
  for (int major = 45; major <= 61; major++) CHECK(faultAt(major, 0) == "accepted");
  CHECK(faultAt(55, 0xffff) == "accepted");
  CHECK(faultAt(65, 0) == doctest::Contains("compiled for Java 21"));
  CHECK(faultAt(62, 0) == doctest::Contains("--release 17"));
  CHECK(faultAt(61, 0xffff) == doctest::Contains("preview features of Java 17"));
  CHECK(faultAt(56, 1) == doctest::Contains("version 56.1"));
  CHECK(faultAt(44, 0) == doctest::Contains("version 44.0"));
  ParsedClassFile parsed = parseClassFile(Builder("Example", 62).build(), Trust::Jdk);
  CHECK(std::get<ClassFileError>(parsed).kind == ClassFileError::Kind::UnsupportedVersion);
}

TEST_CASE("a wrong start and extra bytes are refused") {
  std::vector<uint8_t> bytes = Builder().build();
  bytes.push_back(0);
  CHECK(faultOf(bytes) == doctest::Contains("extra bytes"));
  bytes[0] = 'P';
  CHECK(faultOf(bytes) == doctest::Contains("not a class file"));
}

TEST_CASE("faults in the constant pool") {
  using enum ReferenceKind;
  checkRefused("count is 0", [](Builder& b) { b.poolCount = 0; });
  checkRefused("unknown tag 2", [](Builder& b) { b.constant(static_cast<ConstantTag>(2), u2(0)); });
  checkRefused("takes two entries", [](Builder& b) { b.poolCount = b.longInteger(1) + 1; });
  checkRefused("index 99 is not of kind Utf8", [](Builder& b) { b.constant(ConstantTag::String, u2(99)); });
  checkRefused("not of kind Class", [](Builder& b) { b.constant(ConstantTag::Fieldref, {u2(1), u2(1)}); });
  checkRefused("modified UTF-8", [](Builder& b) { b.utf8("\xff"); });
  checkRefused("illegal class name \"a.B\"", [](Builder& b) { b.classNamed("a.B"); });
  checkRefused("illegal field descriptor", [](Builder& b) { b.fieldRef("A", "x", "()V"); });
  checkRefused("illegal method descriptor", [](Builder& b) { b.methodRef("A", "x", "I"); });
  checkRefused("illegal method descriptor", [](Builder& b) { b.methodRef("A", "<init>", "()I"); });
  checkRefused("cannot name <clinit>", [](Builder& b) { b.methodRef("A", "<clinit>", "()V"); });
  checkRefused("handle kind 10", [](Builder& b) { b.constant(ConstantTag::MethodHandle, {10, u2(1)}); });
  checkRefused("not of kind Fieldref", [](Builder& b) { b.methodHandle(GetField, b.methodRef("A", "x", "()V")); });
  checkRefused("cannot name x", [](Builder& b) { b.methodHandle(NewInvokeSpecial, b.methodRef("A", "x", "()V")); });
  checkRefused("outside a module", [](Builder& b) { b.constant(ConstantTag::Package, u2(1)); });
  checkRefused("bootstrap method 0 is missing",
               [](Builder& b) { b.constant(ConstantTag::Dynamic, {u2(0), u2(b.nameAndType("x", "I"))}); });
  Edit addMethodType = [](Builder& b) { b.constant(ConstantTag::MethodType, u2(b.utf8("()V"))); };
  CHECK(faultOf(addMethodType, 50) == doctest::Contains("needs class file version 51"));
}

TEST_CASE("faults in the class and its members") {
  checkRefused("flags on the class", [](Builder& b) { b.flags = kAbstract | kFinal; });
  checkRefused("no superclass", [](Builder& b) { b.superclass = 0; });
  checkRefused("superclass is the array", [](Builder& b) { b.superclass = b.classNamed("[I"); });
  checkRefused("duplicate interface I", [](Builder& b) { b.interfaces.assign(2, u2(b.classNamed("I"))); });
  checkRefused("must be java/lang/Object", [](Builder& b) {
    b.flags = kInterfaceFlags;
    b.superclass = b.classNamed("Base");
  });
  checkRefused("flags, in field x", [](Builder& b) { b.addField(kFinal | kVolatile, "x", "I"); });
  checkRefused("illegal name \"a;b\"", [](Builder& b) { b.addField(0, "a;b", "I"); });
  checkRefused("illegal field descriptor \"V\"", [](Builder& b) { b.addField(0, "x", "V"); });
  checkRefused("duplicate field x:I", [](Builder& b) {
    for (const char* type : {"I", "J", "I"}) b.addField(0, "x", type);
  });
  checkRefused("duplicate method x:()V", [](Builder& b) {
    for (int flags : {kPublic, kPrivate}) b.addMethod(kNative | flags, "x", "()V");
  });
  checkRefused("flags, in method x()V", [](Builder& b) { b.addMethod(kAbstract | kStatic, "x", "()V"); });
  checkRefused("illegal method name", [](Builder& b) { b.addMethod(kNative, "<x>", "()V"); });
  checkRefused("has no constructor", [](Builder& b) {
    b.flags = kInterfaceFlags;
    b.addMethod(kPublic | kAbstract, "<init>", "()V");
  });
  checkRefused("take 256 slots", [](Builder& b) { b.addMethod(kNative, "x", "(" + std::string(255, 'I') + ")V"); });
  Edit mostArguments = [](Builder& b) { b.addMethod(kNative | kStatic, "x", "(" + std::string(255, 'I') + ")V"); };
  CHECK(faultOf(mostArguments, 61) == "accepted");
}

TEST_CASE("faults in code attributes") {
  checkRefused("Code attribute is missing", [](Builder& b) { b.addMethod(0, "x", "()V"); });
  checkRefused("native method has code", [](Builder& b) { b.addMethod(kNative, "x", "()V", {b.code({0})}); });
  checkRefused("more than one Code", [](Builder& b) { b.addMethod(0, "x", "()V", {b.code({0}), b.code({0})}); });
  checkRefused("has 0 bytes", [](Builder& b) { b.addStaticMethod("x", "()V", {}); });
  checkRefused("fit in max_locals",
               [](Builder& b) { b.addStaticMethod("x", "(J)V", {.bytecode = 0, .maxLocals = 1}); });
  checkRefused("exception range 1 to 1", [](Builder& b) { addHandler(b, {1, 1, 0, 0}); });
  checkRefused("exception range 0 to 3", [](Builder& b) { addHandler(b, {0, 3, 0, 0}); });
  checkRefused("handler at 2", [](Builder& b) { addHandler(b, {0, 2, 2, 0}); });
  checkRefused("catch type", [](Builder& b) { addHandler(b, {0, 2, 0, 1}); });
  checkRefused("line 7 starts", [](Builder& b) { addCodeAttribute(b, "LineNumberTable", counted({{u2(1), u2(7)}})); });
  checkRefused("scope of local variable x",
               [](Builder& b) { addCodeAttribute(b, "LocalVariableTable", counted({localVariable(b, 2, "I", 0)})); });
  checkRefused("x is beyond max_locals",
               [](Builder& b) { addCodeAttribute(b, "LocalVariableTable", counted({localVariable(b, 1, "J", 7)})); });
}

TEST_CASE("faults in other attributes") {
  checkRefused("SourceFile attribute has the wrong length", [](Builder& b) { b.addAttribute("SourceFile", 0); });
  checkRefused("Deprecated attribute has the wrong length", [](Builder& b) { b.addAttribute("Deprecated", 0); });
  checkRefused("in the Signature", [](Builder& b) { b.addAttribute("Signature", u2(0)); });
  checkRefused("in the EnclosingMethod",
               [](Builder& b) { b.addAttribute("EnclosingMethod", {u2(b.thisClass), u2(1)}); });
  checkRefused("in the NestHost", [](Builder& b) { b.addAttribute("NestHost", u2(1)); });
  checkRefused("both a NestHost and", [](Builder& b) {
    b.addAttribute("NestHost", u2(b.thisClass));
    b.addAttribute("NestMembers", u2(0));
  });
  checkRefused("final class cannot permit", [](Builder& b) {
    b.flags = kFinal;
    b.addAttribute("PermittedSubclasses", u2(0));
  });
  checkRefused("its own outer class", [](Builder& b) {
    b.addAttribute("InnerClasses", counted({{u2(b.thisClass), u2(b.thisClass), u2(0), u2(0)}}));
  });
  checkRefused("in record component x",
               [](Builder& b) { b.addAttribute("Record", counted({{u2(b.utf8("x")), u2(b.utf8("Q")), u2(0)}})); });
  checkRefused("index 1 is not loadable", [](Builder& b) {
    uint16_t handle = b.methodHandle(ReferenceKind::InvokeStatic, b.methodRef("A", "x", "()V"));
    b.addAttribute("BootstrapMethods", counted({{u2(handle), counted({u2(1)})}}));
  });
  checkRefused("not of kind Long",
               [](Builder& b) { b.addField(kStatic, "x", "J", {b.attribute("ConstantValue", u2(b.integer(1)))}); });
  checkRefused("in the Exceptions",
               [](Builder& b) { b.addMethod(kNative, "x", "()V", {b.attribute("Exceptions", counted({u2(1)}))}); });
  checkRefused("MethodParameters attribute has the wrong length",
               [](Builder& b) { b.addMethod(kNative, "x", "(I)V", {b.attribute("MethodParameters", {2, u4(0)})}); });
}

TEST_CASE("old files may break the rules that came after them") {
  checkRefusedSince(48, "modified UTF-8", [](Builder& b) { b.utf8("\xc1\x81"); });
  checkRefusedSince(49, "flags on the class", [](Builder& b) { b.flags = kInterfaceFlags | kSuper; });
  checkRefusedSince(50, "flags on the class", [](Builder& b) { b.flags = kInterface; });
  checkRefusedSince(49, "access flags", [](Builder& b) { b.addMethod(kAbstract | kSynchronized, "x", "()V"); });
  checkRefusedSince(51, "access flags", [](Builder& b) { b.addMethod(0, "<clinit>", "()V", {b.code({0})}); });
  checkRefusedSince(49, "wrong length", [](Builder& b) { b.addAttribute("InnerClasses", u4(0)); });
  checkRefusedSince(49, "duplicate local variable x", [](Builder& b) {
    addCodeAttribute(b, "LocalVariableTable", counted({localVariable(b, 1, "I", 0), localVariable(b, 1, "I", 0)}));
  });
}

}  // namespace
}  // namespace ferry::test
