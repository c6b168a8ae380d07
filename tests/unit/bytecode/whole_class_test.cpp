// One class with a little of everything: its listing, and what happens when its bytes are damaged.
#include <doctest/doctest.h>

#include <random>

#include "tests/unit/class_builder.h"
#include "vm/bytecode/disassembler.h"
#include "vm/bytecode/liveness.h"
#include "vm/bytecode/type_flow.h"

namespace ferry::test {
namespace {

using namespace vm;
using enum Opcode;

ClassBuilder modernClass() {
  ClassBuilder b;
  b.interfaces = {u2(b.classNamed("Face"))};
  b.addField(kStatic | kFinal, "big", "J", {b.attribute("ConstantValue", u2(b.longInteger(-5)))});
  uint16_t site = b.constant(ConstantTag::InvokeDynamic, {u2(0), u2(b.nameAndType("make", "()I"))});
  Blob code{invokedynamic, u2(site), u2(0)};
  code += {lookupswitch, 0, 0, u4(25), u4(1), u4(-7), u4(19)};
  code += {wide, iinc, u2(0), u2(-300), ldc, b.string("a\n\"b\""), areturn};
  b.addStaticMethod("run", "(I)Ljava/lang/Object;",
                    {.bytecode = code,
                     .handlers = {{0, 24, 32, b.classNamed("Oops")}},
                     .attributes = {b.attribute("LineNumberTable", counted({{u2(0), u2(3)}, {u2(24), u2(4)}}))}});
  uint16_t bootstrap = b.methodHandle(ReferenceKind::InvokeStatic, b.methodRef("Boot", "strap", "()V"));
  uint16_t half = b.constant(ConstantTag::Float, u4(0x3f000000));
  b.addAttribute("BootstrapMethods", counted({{u2(bootstrap), counted({u2(half)})}}));
  b.addAttribute("SourceFile", u2(b.utf8("Example.java")));
  b.addAttribute("InnerClasses", counted({{u2(b.classNamed("Oops")), u2(b.thisClass), u2(0), u2(kStatic)}}));
  b.addAttribute("Record", counted({{u2(b.utf8("big")), u2(b.utf8("J")), u2(0)}}));
  return b;
}

ClassBuilder classWithSubroutine() {
  ClassBuilder b("Old", 45);
  Blob handler{astore_2, jsr, u2(4), return_};
  b.addStaticMethod(
      "run", "(J)V",
      {.bytecode = {lload_0, lstore_2, jsr, u2(9), return_, handler, astore, 4, ret, 4}, .handlers = {{0, 2, 6, 0}}});
  return b;
}

// Does all that the VM would do with the bytes. Gives the number of methods that pass every check.
int countSoundMethods(Bytes bytes) {
  ParsedClassFile trusted = parseBorrowedClassFile(bytes, Trust::Jdk);
  if (trusted.index() == 0) REQUIRE_FALSE(disassemble(*std::get<0>(trusted)).empty());
  ParsedClassFile parsed = parseBorrowedClassFile(bytes, Trust::Untrusted);
  if (parsed.index() != 0) return 0;
  REQUIRE(trusted.index() == 0);

  const ClassFile& file = *std::get<0>(parsed);
  int sound = 0;
  for (const MethodInfo& method : file.methods) {
    if (method.code.bytecode.empty() || checkCodeStructure(file, method)) continue;
    ControlFlow flow(method.code);
    REQUIRE(Liveness(method.code, flow).liveLocalsAt(0).size() == method.code.maxLocals);
    auto analysis = TypeFlow::analyze(file, method);
    auto* types = std::get_if<TypeFlow>(&analysis);
    if (types == nullptr) continue;
    for (const BasicBlock& block : flow.blocks()) {
      if (types->isReachable(block.lastBci))
        REQUIRE(types->typesAt(block.lastBci).stack.size() <= method.code.maxStack);
    }
    sound++;
  }
  return sound;
}

TEST_CASE("the listing resolves operands") {
  auto file = modernClass().parse();
  CHECK(disassemble(*file) == R"(public class Example
  extends java/lang/Object
  implements Face
  version 61.0
  source Example.java

field static final big:J = long -5

method static run:(I)Ljava/lang/Object;
  stack 8, locals 8
  line 3
       0: invokedynamic make:()I (bootstrap 0)
       5: lookupswitch
            -7 -> 24,
            default -> 30
  line 4
      24: wide iinc 0, -300
      30: ldc "a\n\"b\""
      32: areturn
  catch Oops from 0 to 24 -> 32

bootstrap 0: invokeStatic Boot.strap:()V
  float 0.5
)");
  CHECK(describeBytecode(*file, file->methods[0], 5) == "lookupswitch -7 -> 24, default -> 30");
}

TEST_CASE("the listing shows bad code for what it is") {
  ClassBuilder b;
  b.addStaticMethod("run", "()V", {{ldc, 99, 0xfe, sipush}});
  auto file = b.parse();
  CHECK(describeBytecode(*file, file->methods[0], 0) == "ldc <bad constant 99>");
  CHECK(describeBytecode(*file, file->methods[0], 3) == "<malformed sipush>");
  CHECK(disassemble(*file).ends_with("2: <unknown opcode 254>\n"));
}

TEST_CASE("a file cut at any length is called truncated") {
  std::vector<uint8_t> bytes = modernClass().build();
  for (Trust trust : {Trust::Untrusted, Trust::Jdk}) {
    for (auto end = bytes.begin(); end != bytes.end(); ++end) {
      ParsedClassFile parsed = parseClassFile({bytes.begin(), end}, trust);
      CHECK(std::get<ClassFileError>(parsed).message == "truncated class file");
    }
  }
}

TEST_CASE("damaged files are refused or analysed, and never crash") {
  constexpr int kRounds = 5000;
  std::mt19937 random(1);
  for (const std::vector<uint8_t>& original : {modernClass().build(), classWithSubroutine().build()}) {
    REQUIRE(countSoundMethods(original) == 1);
    int survivors = 0;
    for (int round = 0; round < kRounds; round++) {
      CAPTURE(round);
      std::vector<uint8_t> bytes = original;
      for (int edit = 0; edit <= round % 3; edit++) {
        uint8_t& byte = bytes[random() % bytes.size()];
        byte = static_cast<uint8_t>(round % 2 == 0 ? random() : byte + random() % 5 - 2);
      }
      survivors += countSoundMethods(bytes);
    }
    // Both outcomes must be common, or the mutations would exercise only the first check, or none.
    CHECK(survivors > kRounds / 20);
    CHECK(survivors < kRounds * 3 / 4);
  }
}

}  // namespace
}  // namespace ferry::test
