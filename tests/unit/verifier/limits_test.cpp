// Code that is built to make the verifier or the collector's analysis take for ever is refused by name.
#include <doctest/doctest.h>

#include "tests/unit/class_builder.h"
#include "vm/verifier/verifier.h"

namespace ferry::test {
namespace {

using namespace vm;
using enum Opcode;
using doctest::Contains;

class NoClasses final : public ClassSource {
 public:
  Lineage load(std::string_view /*name*/) override { return {}; }
};

doctest::String verdictOn(ClassBuilder builder, const CodeSpec& spec) {
  builder.addStaticMethod("run", "()V", spec);
  std::unique_ptr<ClassFile> file = builder.parse();
  NoClasses source;
  std::optional<VerifyFault> fault = verifyClass({{file.get(), nullptr}}, source);
  return fault ? fault->message.c_str() : "accepted";
}

Blob repeated(const Blob& piece, int count) {
  Blob all;
  for (; count > 0; count--) all += piece;
  return all;
}

ClassBuilder oldClass() { return ClassBuilder("Example", 49); }

TEST_CASE("the largest straight method is accepted") {
  CodeSpec spec{.bytecode = {repeated({iconst_0, istore_0}, 32'767), return_}, .maxLocals = 65'535};
  CHECK(verdictOn(ClassBuilder(), spec) == "accepted");
  CHECK(verdictOn(oldClass(), spec) == "accepted");
}

TEST_CASE("many locals at many blocks") {
  Blob code{iconst_0, wide, istore, u2(65'000), repeated({goto_, u2(3)}, 20'000), return_};
  CHECK(verdictOn(oldClass(), {.bytecode = code, .maxLocals = 65'535}) == Contains("split the method"));
}

TEST_CASE("small frames of a method with many locals are too much for the collector") {
  ClassBuilder builder;
  Blob frames{u2(20'000), 3, repeated(2, 19'999)};
  CodeSpec spec{.bytecode = {repeated({goto_, u2(3)}, 20'000), return_},
                .attributes = {builder.attribute("StackMapTable", frames)}};
  CHECK(verdictOn(builder, spec) == "accepted");
  spec.maxLocals = 65'535;
  CHECK(verdictOn(builder, spec) == Contains("too many locals and branches"));
}

TEST_CASE("many handlers over much code") {
  CodeSpec spec{.bytecode = {repeated(nop, 60'000), return_}};
  spec.handlers.assign(60'000, {0, 60'000, 60'000, 0});
  CHECK(verdictOn(oldClass(), spec) == Contains("4 MiB"));
}

TEST_CASE("subroutines whose callers double at each level") {
  constexpr int kLevels = 40;
  Blob code{jsr, u2(4), return_};
  for (int level = 0; level < kLevels; level++) code += {astore, level, jsr, u2(8), jsr, u2(5), ret, level};
  code += {astore, kLevels, ret, kLevels};
  CHECK(verdictOn(oldClass(), {.bytecode = code, .maxLocals = 64}) == Contains("split the method"));
}

TEST_CASE("paths may not hide an int and a reference under one unusable stack slot") {
  ClassBuilder builder;
  Blob code{iconst_0, iconst_0, ifeq, u2(5), Opcode::pop, aconst_null, return_};
  CodeSpec spec{.bytecode = code, .attributes = {builder.attribute("StackMapTable", {u2(1), 64 + 7, 0})}};
  CHECK(verdictOn(builder, spec) == Contains("different operand stacks"));
}

}  // namespace
}  // namespace ferry::test
