// Control flow, liveness and type flow. Types are written one letter to a slot, as locals|stack, with '-' for Unusable.
#include <doctest/doctest.h>

#include "tests/unit/class_builder.h"
#include "vm/bytecode/liveness.h"
#include "vm/bytecode/type_flow.h"

namespace ferry::test {
namespace {

using namespace vm;
using enum Opcode;
using Indices = std::vector<uint32_t>;

// A static method in a file old enough for jsr.
class Sample {
 public:
  Sample(std::string_view descriptor, const CodeSpec& spec, ClassBuilder builder = ClassBuilder("Example", 49)) {
    builder.addStaticMethod("run", descriptor, spec);
    file_ = builder.parse();
    REQUIRE(checkCodeStructure(*file_, file_->methods[0]).value_or("") == "");
  }

  const Code& code() const { return file_->methods[0].code; }
  auto analyze() const { return TypeFlow::analyze(*file_, file_->methods[0]); }

  doctest::String fault() const {
    auto result = analyze();
    return result.index() == 0 ? "accepted" : std::get<std::string>(result).c_str();
  }

  std::string typesAt(uint32_t bci, std::vector<uint64_t> locals = {}, std::vector<uint64_t> stack = {}) const {
    FrameTypes types = std::get<TypeFlow>(analyze()).typesAt(bci, locals.empty() ? nullptr : locals.data(),
                                                             stack.empty() ? nullptr : stack.data());
    return letters(types.locals) + "|" + letters(types.stack);
  }

  Indices liveAt(uint32_t bci) const {
    Liveness liveness(code());
    Indices live;
    for (uint32_t local = 0; local < code().maxLocals; local++) {
      if (liveness.liveLocalsAt(bci)[local]) live.push_back(local);
    }
    return live;
  }

 private:
  static std::string letters(const std::vector<SlotType>& types) {
    std::string text;
    for (SlotType type : types) text += "-IFJDAR"[static_cast<int>(type)];
    return text;
  }

  std::unique_ptr<ClassFile> file_;
};

// Local 0 is a reference for the first caller and an int for the second. The subroutine is at 16.
Sample twoCallers() {
  Blob first{aconst_null, astore_0, jsr, u2(14), aload_0, Opcode::pop};
  Blob second{iconst_0, istore_0, jsr, u2(7), iload_0, Opcode::pop, nop, return_};
  return {"()V", {.bytecode = {first, second, astore_1, ret, 1}, .maxLocals = 2}};
}

TEST_CASE("blocks split at branches and at the ends of try ranges") {
  Blob code{nop, iload_0, ifeq, u2(5), nop, nop, return_, athrow};
  ControlFlow flow(Sample("(I)V", {.bytecode = code, .handlers = {{1, 6, 8, 0}, {5, 6, 8, 0}}}).code());
  Indices starts;
  for (const BasicBlock& block : flow.blocks()) starts.push_back(block.startBci);
  REQUIRE(starts == Indices{0, 1, 5, 6, 7, 8});
  CHECK(flow.blocks()[1].successors == Indices{2, 4});
  CHECK(flow.blocks()[4].successors.empty());
  CHECK(flow.blocks()[2].handlers == Indices{5});
  CHECK(flow.blocks()[3].handlers.empty());
  CHECK(flow.blocks()[5].isHandler);
  CHECK_FALSE(flow.blocks()[4].isHandler);
  CHECK(flow.blockIndexAt(2) == 1);
  CHECK_FALSE(flow.hasSubroutines());
}

TEST_CASE("a local is live around a loop, and dead before a store") {
  Blob code{iconst_0, istore, 70, iinc, 70, 1, iload_2, ifne, u2(-4), lload_0, lreturn};
  Sample method("(JI)J", {.bytecode = code, .maxLocals = 71});
  CHECK(method.liveAt(0) == Indices{0, 1, 2});
  CHECK(method.liveAt(7) == Indices{0, 1, 2, 70});
  CHECK(method.liveAt(10) == Indices{0, 1});
  CHECK(method.liveAt(11).empty());
}

TEST_CASE("a local that a handler reads is live throughout the try range") {
  Sample method("(I)I",
                {.bytecode = {iconst_0, istore_0, iconst_0, ireturn, iload_0, ireturn}, .handlers = {{0, 2, 4, 0}}});
  CHECK(method.liveAt(1) == Indices{0});
  CHECK(method.liveAt(2).empty());
}

TEST_CASE("a local that a caller reads is live inside the subroutine") {
  CHECK(ControlFlow(twoCallers().code()).hasSubroutines());
  CHECK(twoCallers().liveAt(17) == Indices{0, 1});
}

TEST_CASE("types follow arguments, calls and stores") {
  ClassBuilder b;
  Blob call{invokevirtual, u2(b.methodRef("A", "call", "(J)D"))};
  Sample method("(J[IZ)V", {.bytecode = {aload_2, lload_0, call, fconst_0, fstore_1, return_}, .maxLocals = 5}, b);
  CHECK(method.typesAt(2) == "J-AI-|AJ-");
  CHECK(method.typesAt(5) == "J-AI-|D-");
  CHECK(method.typesAt(7) == "-FAI-|D-");
}

TEST_CASE("the stack shuffles move types") {
  const std::pair<Opcode, const char*> cases[] = {{pop2, "|AI"},        {Opcode::dup, "|AIFAA"},   {dup_x1, "|AIAFA"},
                                                  {dup_x2, "|AAIFA"},   {Opcode::dup2, "|AIFAFA"}, {dup2_x1, "|AFAIFA"},
                                                  {dup2_x2, "|FAAIFA"}, {Opcode::swap, "|AIAF"}};
  for (auto [shuffle, types] : cases) {
    Blob code{aconst_null, iconst_0, fconst_0, aconst_null, shuffle, return_};
    CHECK(Sample("()V", {.bytecode = code, .maxLocals = 0}).typesAt(5) == types);
  }
}

TEST_CASE("a local is unusable where paths or the points of a try range disagree") {
  Sample loop("(II)V", {.bytecode = {nop, aconst_null, astore_0, goto_, u2(-3), nop}, .maxLocals = 2});
  CHECK(loop.typesAt(0) == "-I|");
  CHECK(loop.typesAt(3) == "AI|");
  CHECK_FALSE(std::get<TypeFlow>(loop.analyze()).isReachable(6));

  Blob code{aconst_null, astore_0, aconst_null, astore_1, return_, athrow};
  CHECK(Sample("(II)V", {.bytecode = code, .maxLocals = 2, .handlers = {{0, 4, 5, 0}}}).typesAt(5) == "-I|A");
}

TEST_CASE("each kind of badly typed code is named") {
  const std::pair<Blob, const char*> cases[] = {
      {{iconst_0, iadd}, "iadd at bci 1 underflows"},
      {{lconst_0, lconst_0}, "overflows"},
      {{lconst_0, ineg}, "needs an int on the stack, but finds a long"},
      {aload_0, "needs a reference in local 0, but finds an int"},
      {{iinc, 1, 1}, "finds no usable value"},
      {{lconst_0, Opcode::pop}, "splits a long"},
      {{iconst_0, ireturn}, "result type, void"},
      {{iload_0, ifeq, u2(4), iconst_0, return_}, "bci 5 with different operand stacks"},
      {nop, "falls off the end"},
      {{goto_, u2(6), astore_1, ret, 1, jsr, u2(-3)}, "falls off the end"},
      {{ret, 0}, "needs a return address"},
      {{jsr, u2(3), astore_1, aload_1}, "but finds a return address"},
  };
  for (const auto& [code, cause] : cases) {
    CHECK(Sample("(I)V", {.bytecode = code, .maxStack = 3}).fault() == doctest::Contains(cause));
  }
}

TEST_CASE("the live frame's return address chooses a subroutine's context") {
  Sample method = twoCallers();
  CHECK(method.typesAt(16, {0, 0}, {5}) == "A-|R");
  CHECK(method.typesAt(16, {0, 5}, {12}) == "I-|R");
  CHECK(method.typesAt(17, {0, 5}) == "AR|");
  CHECK(method.typesAt(17, {0, 12}) == "IR|");
  CHECK(method.typesAt(17) == "-R|");
  CHECK(method.typesAt(5) == "A-|");
}

TEST_CASE("subroutines that are left by a jump do not multiply contexts") {
  Blob code;
  for (int local = 1; local <= 40; local++) code += {iload_0, ifeq, u2(8), jsr, u2(3), astore, local};
  CHECK(Sample("(I)V", {.bytecode = {code, return_}, .maxLocals = 41}).fault() == "accepted");
}

TEST_CASE("nested subroutines are analysed up to a stated limit") {
  auto nested = [](int depth) {  // Each level calls the next twice.
    Blob code{jsr, u2(4), return_};
    for (int local = 0; local < depth; local++) code += {astore, local, jsr, u2(8), jsr, u2(5), ret, local};
    return Sample("()V", {.bytecode = {code, astore, depth, ret, depth}, .maxLocals = depth + 1});
  };
  CHECK(nested(6).fault() == "accepted");
  CHECK(nested(12).fault() == doctest::Contains("more than 1024 calling contexts"));
}

}  // namespace
}  // namespace ferry::test
