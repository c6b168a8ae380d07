// Decoding, and the static constraints that make decoding safe.
#include "vm/bytecode/bytecode.h"

#include <doctest/doctest.h>

#include "tests/unit/class_builder.h"

namespace ferry::test {
namespace {

using namespace vm;
using enum Opcode;

// The instruction stands at bci 10.
bool decodesTo(const Blob& instruction, Opcode opcode, int operand, int operand2 = 0) {
  Blob code{u4(0), u4(0), u2(0), instruction};
  Bytecode decoded = decodeBytecode(code.bytes, 10);
  return decoded.opcode == opcode && decoded.operand == operand && decoded.operand2 == operand2 &&
         decoded.nextBci == code.bytes.size();
}

doctest::String structureFault(ClassBuilder builder, const CodeSpec& code) {
  builder.addStaticMethod("run", "()V", code);
  auto file = builder.parse();
  return checkCodeStructure(*file, file->methods[0]).value_or("accepted").c_str();
}

TEST_CASE("each opcode's byte is its place in the table") {
  const int bytes[] = {
#define OP(name, byte, ...) byte,
#include "vm/bytecode/opcodes.def"
#undef OP
  };
  for (int place = 0; isOpcode(place); place++) CHECK(bytes[place] == place);
  CHECK(opcodeInfo(goto_).name == "goto");
}

TEST_CASE("decoding gives the normal form") {
  CHECK(decodesTo(iconst_m1, sipush, -1));
  CHECK(decodesTo({bipush, -128}, sipush, -128));
  CHECK(decodesTo({sipush, u2(-300)}, sipush, -300));
  CHECK(decodesTo(dconst_1, dconst_1, 0));
  CHECK(decodesTo(lload_2, lload, 2));
  CHECK(decodesTo(astore_3, astore, 3));
  CHECK(decodesTo({wide, fload, u2(40000)}, fload, 40000));
  CHECK(decodesTo({iinc, 200, -1}, iinc, 200, -1));
  CHECK(decodesTo({wide, iinc, u2(300), u2(-300)}, iinc, 300, -300));
  CHECK(decodesTo({ldc2_w, u2(40000)}, ldc, 40000));
  CHECK(decodesTo({ifeq, u2(-4)}, ifeq, 6));
  CHECK(decodesTo({goto_w, u4(-10)}, goto_, 0));
  CHECK(decodesTo({jsr_w, u4(40000)}, jsr, 40010));
  CHECK(decodesTo({multianewarray, u2(7), 200}, multianewarray, 7, 200));
}

TEST_CASE("switches decode at every alignment") {
  for (uint32_t bci = 0; bci < 4; bci++) {
    for (Opcode opcode : {tableswitch, lookupswitch}) {
      Blob code = u4(0);
      code.bytes[bci] = static_cast<uint8_t>(opcode);
      code += opcode == tableswitch ? Blob{u4(50), u4(-1), u4(0), u4(60), u4(70)}
                                    : Blob{u4(50), u4(2), u4(-1), u4(60), u4(0), u4(70)};
      SwitchTable table(code.bytes, bci);
      REQUIRE(table.size() == 2);
      CHECK(std::vector{table.key(0), table.key(1)} == std::vector{-1, 0});
      CHECK(std::vector{table.defaultTarget(), table.target(1)} == std::vector{bci + 50, bci + 70});
      CHECK(decodeBytecode(code.bytes, bci).nextBci == code.bytes.size());
      CHECK(checkedInstructionLength(code.bytes, bci) == code.bytes.size() - bci);
    }
  }
}

TEST_CASE("each broken static constraint is named") {
  ClassBuilder b;
  Blob method = u2(b.methodRef("A", "call", "()V"));
  Blob constructor = u2(b.methodRef("A", "<init>", "()V"));
  Blob interfaceMethod = u2(b.interfaceMethodRef("I", "call", "(J)V"));
  Blob array = u2(b.classNamed("[I"));
  Blob deepestArray = u2(b.classNamed(std::string(255, '[') + "I"));
  const std::pair<Blob, const char*> cases[] = {
      {0xca, "unknown opcode 202 at bci 0"},
      {{nop, sipush, 0}, "sipush at bci 1 is malformed"},
      {{wide, nop, u2(0)}, "wide at bci 0 is malformed"},
      {{tableswitch, 0, 0, 0, u4(0), u4(1), u4(0)}, "malformed"},
      {{tableswitch, 0, 0, 0, u4(0), u4(INT32_MIN), u4(INT32_MAX)}, "malformed"},
      {{lookupswitch, 0, 0, 0, u4(0), u4(-1)}, "malformed"},
      {{lookupswitch, 0, 0, 0, u4(0), u4(2), u4(5), u4(0), u4(5), u4(0)}, "do not ascend"},
      {{lookupswitch, 0, 0, 0, u4(12), u4(0)}, "jumps to 12"},
      {{goto_, u2(1)}, "jumps to 1"},
      {{goto_, u2(-1)}, "jumps to -1"},
      {{lload, 7}, "local 8, which is beyond max_locals"},
      {{ldc, 0}, "needs a loadable constant"},
      {{ldc, b.longInteger(1)}, "needs a loadable constant of one slot"},
      {{ldc2_w, u2(b.integer(1))}, "needs a long or a double"},
      {{getfield, method}, "needs a field"},
      {{checkcast, method}, "needs a class"},
      {{invokevirtual, interfaceMethod}, "needs a method of a class"},
      {{invokestatic, interfaceMethod}, "accepted"},
      {{invokestatic, constructor}, "cannot call <init>"},
      {{invokeinterface, interfaceMethod, 2, 0}, "wrong count"},
      {{invokeinterface, interfaceMethod, 3, 1}, "zero byte"},
      {{invokedynamic, method, 0, 0}, "needs a call site"},
      {{new_, array}, "cannot create an array"},
      {{newarray, 3}, "unknown element type"},
      {{anewarray, deepestArray}, "255 dimensions"},
      {{multianewarray, array, 2}, "count of dimensions"},
      {{jsr, u2(0)}, "version 51"},
  };
  for (const auto& [code, cause] : cases) CHECK(structureFault(b, {code}) == doctest::Contains(cause));
  CHECK(structureFault(b, {.bytecode = {bipush, 0}, .handlers = {{0, 1, 0, 0}}}) == doctest::Contains("names bci 1"));
  b.majorVersion = 48;
  CHECK(structureFault(b, {{ldc_w, array}}) == doctest::Contains("needs version 49"));
  CHECK(structureFault(b, {{invokestatic, interfaceMethod}}) == doctest::Contains("needs a method of a class"));
}

}  // namespace
}  // namespace ferry::test
