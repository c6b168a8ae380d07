// A dataflow analysis finds the instruction that made each operand. The null one is then written back as source text.
#include "vm/bytecode/null_message.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "vm/bytecode/bytecode.h"

namespace ferry::vm {
namespace {

using enum Opcode;
using Text = std::optional<std::string>;

constexpr uint32_t kSeveralSources = UINT32_MAX;
constexpr int kMaxNesting = 5;
constexpr uint32_t kTrackedLocals = 64;
constexpr size_t kMaxSteps = size_t{1} << 22;

// Before an instruction.
struct State {
  std::vector<uint32_t> sources;  // For each slot of the stack, the bci that pushed it.
  uint64_t writtenLocals = 0;
};

int slotsOf(std::string_view letters) {
  return static_cast<int>(letters.size() + std::ranges::count(letters, 'J') + std::ranges::count(letters, 'D'));
}

std::string shortened(const std::string& name) {
  constexpr std::string_view kPackage = "java.lang.";
  return name == "java.lang.Object" || name == "java.lang.String" ? name.substr(kPackage.size()) : name;
}

// Of a parameter, whatever merely starts like those two names is shortened too.
std::string parameterName(std::string_view descriptor) {
  std::string name = sourceTypeName(descriptor);
  constexpr size_t kLength = std::string_view("java.lang.String").size();
  return shortened(name.substr(0, kLength)) + name.substr(std::min(kLength, name.size()));
}

class NullAccess {
 public:
  NullAccess(const ClassFile& file, const MethodInfo& method) : pool_(file.pool), method_(method) {}

  Text describe(uint32_t bci) {
    Bytecode instruction = at(bci);
    Text action = describeAction(instruction);
    if (!action || !analyzeUpTo(bci)) return action;
    int depth = effectOf(instruction).pops - 1;
    Text cause = describeOperand(bci, depth, kMaxNesting);
    if (!cause) return action;
    Opcode source = at(sourceOf(bci, depth)).opcode;
    bool isResult = source >= invokevirtual && source <= invokeinterface;
    return fmt::format("{} because {}\"{}\" is null", *action, isResult ? "the return value of " : "", *cause);
  }

 private:
  struct Effect {
    int pops;
    int pushes;
  };

  Bytecode at(uint32_t bci) const { return decodeBytecode(method_.code.bytecode, bci); }

  Effect effectOf(const Bytecode& instruction) const {
    auto index = static_cast<uint16_t>(instruction.operand);
    auto size = [](std::string_view descriptor) { return slotCount(basicTypeOf(descriptor)); };
    auto call = [&](std::string_view descriptor, int receivers) {
      return Effect{parameterSlotCount(descriptor) + receivers, size(returnDescriptor(descriptor))};
    };
    switch (instruction.opcode) {
      case ldc: return {0, size(pool_.valueDescriptor(index))};
      case pop: return {1, 0};
      case pop2: return {2, 0};
      case checkcast: return {0, 0};
      case getstatic: return {0, size(pool_.member(index).descriptor)};
      case putstatic: return {size(pool_.member(index).descriptor), 0};
      case getfield: return {1, size(pool_.member(index).descriptor)};
      case putfield: return {1 + size(pool_.member(index).descriptor), 0};
      case invokevirtual:
      case invokespecial:
      case invokeinterface: return call(pool_.member(index).descriptor, 1);
      case invokestatic: return call(pool_.member(index).descriptor, 0);
      case invokedynamic: return call(pool_.dynamic(index).descriptor, 0);
      case multianewarray: return {instruction.operand2, 1};
      default: return {slotsOf(opcodeInfo(instruction.opcode).pops), slotsOf(opcodeInfo(instruction.opcode).pushes)};
    }
  }

  void apply(const Bytecode& instruction, State& state) const {
    std::vector<uint32_t>& stack = state.sources;
    if (instruction.opcode == swap) return std::swap(stack.end()[-1], stack.end()[-2]);
    if (instruction.opcode >= dup && instruction.opcode <= dup2_x2) {
      int form = static_cast<int>(instruction.opcode) - static_cast<int>(dup);
      int slots = 1 + form / 3;
      std::vector<uint32_t> copy(stack.end() - slots, stack.end());
      stack.insert(stack.end() - slots - form % 3, copy.begin(), copy.end());
      return;
    }
    Effect effect = effectOf(instruction);
    stack.resize(stack.size() - effect.pops);
    stack.insert(stack.end(), effect.pushes, instruction.bci);
    LocalAccess access = localAccessOf(instruction.opcode);
    if (access.writes && !access.reads && static_cast<uint32_t>(instruction.operand) < kTrackedLocals) {
      state.writtenLocals |= uint64_t{1} << instruction.operand;
    }
  }

  void flowInto(uint32_t bci, const State& state) {
    auto [known, isNew] = states_.try_emplace(bci, state);
    if (isNew) pending_.insert(bci);
    known->second.writtenLocals |= state.writtenLocals;
    std::vector<uint32_t>& sources = known->second.sources;
    for (size_t slot = 0; slot < std::min(sources.size(), state.sources.size()); slot++) {
      if (sources[slot] != state.sources[slot]) sources[slot] = kSeveralSources;
    }
  }

  // Going in bci order, every path that javac's expressions have comes before the instruction that they join at.
  bool analyzeUpTo(uint32_t target) {
    flowInto(0, {});
    for (const ExceptionHandler& handler : method_.code.handlers) flowInto(handler.handlerBci, {{kSeveralSources}});
    for (size_t steps = 0; !pending_.empty() && *pending_.begin() != target && steps < kMaxSteps;) {
      Bytecode instruction = at(pending_.extract(pending_.begin()).value());
      Flow flow = opcodeInfo(instruction.opcode).flow;
      // What a subroutine leaves on the stack is not followed.
      if (flow == Flow::Subroutine) flowInto(instruction.nextBci, states_[instruction.bci]);
      State state = states_[instruction.bci];
      if (!hasOperandsFor(instruction, state)) return false;
      apply(instruction, state);
      auto lead = [&](uint32_t next) {
        steps += 1 + state.sources.size();
        if (steps < kMaxSteps) flowInto(next, state);
      };
      forEachTarget(method_.code.bytecode, instruction, lead);
      if (flow == Flow::Next || flow == Flow::Branch) lead(instruction.nextBci);
      pending_.erase(method_.code.bytecode.size());
    }
    return states_.contains(target) && hasOperandsFor(at(target), states_[target]);
  }

  // Code that cannot be reached has not been verified in an old class file.
  bool hasOperandsFor(const Bytecode& instruction, const State& state) const {
    constexpr int kShuffledSlots[] = {1, 2, 3, 2, 3, 4, 2};
    bool shuffles = instruction.opcode >= dup && instruction.opcode <= swap;
    int form = static_cast<int>(instruction.opcode) - static_cast<int>(dup);
    return std::ssize(state.sources) >= (shuffles ? kShuffledSlots[form] : effectOf(instruction).pops);
  }

  uint32_t sourceOf(uint32_t bci, int depth) { return states_[bci].sources.end()[-1 - depth]; }

  std::string className(const MemberReference& member) const {
    return shortened(dottedName(pool_.text(member.classIndex)));
  }

  std::string methodName(uint16_t index) const {
    MemberReference method = pool_.member(index);
    std::string parameters;
    forEachParameter(method.descriptor, [&](std::string_view parameter) {
      parameters += (parameters.empty() ? "" : ", ") + parameterName(parameter);
    });
    return fmt::format("{}.{}({})", className(method), method.name, parameters);
  }

  Text describeAction(const Bytecode& instruction) const {
    constexpr std::string_view kElements[] = {"int",    "long",         "float", "double",
                                              "object", "byte/boolean", "char",  "short"};
    Opcode opcode = instruction.opcode;
    auto element = [&](Opcode first) { return kElements[static_cast<int>(opcode) - static_cast<int>(first)]; };
    if (opcode >= iaload && opcode <= saload) return fmt::format("Cannot load from {} array", element(iaload));
    if (opcode >= iastore && opcode <= sastore) return fmt::format("Cannot store to {} array", element(iastore));
    switch (opcode) {
      case arraylength: return "Cannot read the array length";
      case athrow: return "Cannot throw exception";
      case monitorenter: return "Cannot enter synchronized block";
      case monitorexit: return "Cannot exit synchronized block";
      case getfield: return fmt::format("Cannot read field \"{}\"", pool_.member(instruction.operand).name);
      case putfield: return fmt::format("Cannot assign field \"{}\"", pool_.member(instruction.operand).name);
      case invokevirtual:
      case invokespecial:
      case invokeinterface:
        if (pool_.member(instruction.operand).name == "<init>") return std::nullopt;
        return fmt::format("Cannot invoke \"{}\"", methodName(instruction.operand));
      default: return std::nullopt;
    }
  }

  // The operand that lies `depth` slots below the top of the stack at `bci`.
  Text describeOperand(uint32_t bci, int depth, int nesting) {
    uint32_t from = sourceOf(bci, depth);
    if (nesting == 0 || from == kSeveralSources) return std::nullopt;
    Bytecode source = at(from);
    switch (source.opcode) {
      case aconst_null: return "null";
      case sipush: return std::to_string(source.operand);
      case iload:
      case aload: return describeLocal(source, states_[bci].writtenLocals);
      case iaload:
      case aaload: {
        std::string array = describeOperand(from, 1, nesting - 1).value_or("...");
        indexDepth_++;
        Text index = indexDepth_ <= kMaxNesting ? describeOperand(from, 0, nesting) : std::nullopt;
        indexDepth_--;
        return fmt::format("{}[{}]", array, index.value_or("..."));
      }
      case getstatic:
        return fmt::format("{}.{}", className(pool_.member(source.operand)), pool_.member(source.operand).name);
      case getfield: {
        Text object = describeOperand(from, 0, nesting - 1);
        return (object ? *object + "." : "") + std::string(pool_.member(source.operand).name);
      }
      case invokevirtual:
      case invokespecial:
      case invokestatic:
      case invokeinterface: return methodName(source.operand);
      default: return std::nullopt;
    }
  }

  std::string describeLocal(const Bytecode& load, uint64_t writtenLocals) const {
    auto slot = static_cast<uint32_t>(load.operand);
    ByteReader table(method_.code.attributes.find(pool_, "LocalVariableTable"));
    for (uint16_t count = table.u2(); count > 0; count--) {
      auto [start, length, name, type, index] = std::array{table.u2(), table.u2(), table.u2(), table.u2(), table.u2()};
      if (index == slot && start <= load.bci && load.bci <= uint32_t{start} + length)
        return std::string(pool_.utf8(name));
    }
    if (slot < kTrackedLocals && (writtenLocals >> slot & 1) == 0) {
      uint32_t next = (method_.flags & kStatic) != 0 ? 0 : 1;
      if (slot < next) return "this";
      int ordinal = 0;
      forEachParameter(method_.descriptor, [&](std::string_view parameter) {
        if (next <= slot) ordinal++;
        next += slotCount(basicTypeOf(parameter));
      });
      if (slot < next) return fmt::format("<parameter{}>", ordinal);
    }
    return fmt::format("<local{}>", slot);
  }

  const ConstantPool& pool_;
  const MethodInfo& method_;
  std::map<uint32_t, State> states_;
  std::set<uint32_t> pending_;
  int indexDepth_ = 0;
};

}  // namespace

std::optional<std::string> describeNullAccess(const ClassFile& file, const MethodInfo& method, uint32_t bci) {
  if (bci >= method.code.bytecode.size()) return std::nullopt;
  return NullAccess(file, method).describe(bci);
}

}  // namespace ferry::vm
