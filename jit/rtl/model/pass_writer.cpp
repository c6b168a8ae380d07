#include "jit/rtl/model/pass_writer.h"

#include <fmt/format.h>

#include <algorithm>

#include "jit/rtl/loops/loop_passes.h"
#include "jit/rtl/model/c_expressions.h"

namespace ferry::jit::rtl {
namespace {

// A reason may quote any name from a class file.
std::string quoted(std::string_view text) {
  std::string literal = "\"";
  for (unsigned char letter : text) {
    bool isPlain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
    literal += isPlain ? std::string(1, static_cast<char>(letter)) : "\\?";
  }
  return literal + '"';
}

class PassWriter {
 public:
  PassWriter(const Design& design, const Engine& engine)
      : design_(design), engine_(engine), frame_(engine), mainFrame_(design.engines.front()) {}

  std::string write() {
    for (const Segment& segment : engine_.segments) {
      if (segment.shape != Segment::Shape::Barrier) writePass(segment);
    }
    return out_;
  }

 private:
  template <typename... Arguments>
  void statement(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    out_ += fmt::format("  {};\n", fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  std::string nameOf(const Operation& operation) const {
    const Value& value = *operation.value;
    if (operation.role != Role::Steady && operation.role != Role::Read) return fmt::format("v{}", operation.id);
    if (frame_.holds(value)) return fmt::format("values[{}]", frame_.indexOf(value));
    if (mainFrame_.holds(value)) return fmt::format("lane->uniforms[{}]", mainFrame_.indexOf(value));
    return cFixedValueOf(value, "lane->inputs");
  }

  std::vector<std::string> operandsOf(const Operation& operation) const {
    std::vector<std::string> names;
    names.reserve(operation.operands.size());
    for (const Operation* operand : operation.operands) names.push_back(nameOf(*operand));
    return names;
  }

  // The order of the stages keeps each access behind those that it depends on.
  void writePass(const Segment& segment) {
    out_ += fmt::format("\nstatic bool pass{}_{}(Lane* lane, uint64_t* restrict values, bool is_first) {{\n",
                        engine_.index, segment.index);
    std::vector<const Operation*> byStage(segment.operations.begin(), segment.operations.end());
    std::ranges::sort(byStage, {},
                      [](const Operation* operation) { return std::pair(operation->stage, operation->id); });
    for (const Operation* operation : byStage) writeOperation(*operation);
    const Operation* decision = segment.exit != nullptr ? segment.exit : segment.branch;
    std::string holds = decision != nullptr ? nameOf(*decision->operands[0]) : "false";
    statement("bool holds = {}", holds);
    // Last, since an outer loop's phis read what the pass before has left.
    for (const Operation* operation : byStage) {
      if (operation->role == Role::Carry) {
        statement("values[{}] = {}", frame_.indexOf(*operation), nameOf(*operation->operands[1]));
      } else if (operation->role == Role::Write) {
        statement("{}values[{}] = {}", segment.exit != nullptr ? "if (!holds) " : "", frame_.indexOf(*operation->value),
                  nameOf(*operation->operands[0]));
      }
    }
    out_ += "  return holds;\n}\n";
  }

  void define(const Operation& operation, const std::string& expression) {
    statement("uint64_t {} = {}", nameOf(operation), expression);
  }

  void writeOperation(const Operation& operation) {
    std::vector<std::string> operands = operandsOf(operation);
    switch (operation.role) {
      case Role::Compute: return writeComputation(operation, operands);
      case Role::Prefetch: return writeAccess(operation, operands);
      case Role::Carry:
        return define(operation, fmt::format("is_first ? {} : values[{}]", operands[0], frame_.indexOf(operation)));
      case Role::Merge: return define(operation, fmt::format("is_first ? {} : {}", operands[0], operands[1]));
      case Role::Fork:
        statement("{}fork_thread(lane, {}, {})", operands.empty() ? "" : "uint64_t* arguments = ", operation.stage,
                  operation.segment->forked->index);
        for (size_t index = 0; index < operands.size(); index++)
          statement("arguments[{}] = {}", index, operands[index]);
        return;
      default: return;
    }
  }

  void writeComputation(const Operation& operation, const std::vector<std::string>& operands) {
    const Value& value = *operation.value;
    switch (value.kind) {
      case Kind::Load:
      case Kind::Store: return writeAccess(operation, operands);
      case Kind::Allocate:
        return define(operation, fmt::format("{} ? allocate(lane, {}, {}, {}, {}) : 0", operands[0], operation.stage,
                                             cLiteralOf(value.immediate), operands[1], operands[2]));
      case Kind::Fault:
        return statement("if ({}) fault(lane, {})", operands[0], quoted(design_.dataflow.faults[value.immediate - 1]));
      case Kind::Reduce: {
        std::string total = fmt::format("lane->totals[{}]", indexOfTotal(design_, engine_, value.immediate));
        Kind kind = engine_.loop->parallelism->reductions[value.immediate];
        return statement("if ({}) {} = {}", operands[0], total,
                         cCombinationOf(kind, value.inputs[1]->bits, total, operands[1]));
      }
      case Kind::Total: return writeTotal(operation);
      default: return define(operation, cExpressionOf(value, operands));
    }
  }

  void writeAccess(const Operation& operation, const std::vector<std::string>& operands) {
    auto cache = std::ranges::find(engine_.caches, operation.value->memory, &Cache::memory);
    std::string which = fmt::format("lane, caches{}, {}", engine_.index, cache - engine_.caches.begin());
    if (operation.computes(Kind::Store)) {
      return statement("if ({}) store({}, {}, {}, {}, {})", operands[0], which, operation.stage, operands[1],
                       operands[2], operands[4]);
    }
    auto port = std::ranges::find(cache->loads, &operation) - cache->loads.begin();
    std::string arguments = fmt::format("{}, {}, {}, {}, {}", which, port, operation.stage, operands[1], operands[2]);
    if (operation.role == Role::Prefetch) return statement("if ({}) prefetch({})", operands[0], arguments);
    define(operation, fmt::format("{} ? load({}) : 0", operands[0], arguments));
  }

  // Taking a total readies it for the next time that the loop runs.
  void writeTotal(const Operation& operation) {
    const Value& value = *operation.value;
    const Loop* scope = value.loop->children[value.position - 1];
    const Engine& lanes = *std::ranges::find_if(design_.engines, [&](const Engine& engine) {
      return !engine.isMain() && engine.loop->parallelism->scope == scope;
    });
    std::string total = fmt::format("lane->totals[{}]", indexOfTotal(design_, lanes, value.immediate));
    define(operation, total);
    statement("{} = {}", total,
              cLiteralOf(identityOf(lanes.loop->parallelism->reductions[value.immediate], value.bits)));
  }

  const Design& design_;
  const Engine& engine_;
  Frame frame_;
  Frame mainFrame_;
  std::string out_;
};

}  // namespace

Frame::Frame(const Engine& engine) {
  for (const Value* argument : engine.arguments) variables_[argument] = size_++;
  for (const Value* variable : engine.variables) variables_[variable] = size_++;
  for (const Operation& operation : engine.operations) {
    if (operation.role == Role::Carry) carries_[&operation] = size_++;
  }
}

size_t indexOfTotal(const Design& design, const Engine& engine, size_t reduction) {
  for (size_t index = 1; index < engine.index; index++) {
    reduction += design.engines[index].loop->parallelism->reductions.size();
  }
  return reduction;
}

std::string cFixedValueOf(const Value& value, std::string_view inputs) {
  if (value.isConstant()) return cLiteralOf(value.immediate);
  if (value.bits == kHandleBits) return fmt::format("({}[{}] >> FERRY_OFFSET_BITS)", inputs, value.immediate);
  return fmt::format("({}[{}] & {})", inputs, value.immediate, cLiteralOf(maskOf(value.bits)));
}

std::string writePasses(const Design& design, const Engine& engine) { return PassWriter(design, engine).write(); }

}  // namespace ferry::jit::rtl
