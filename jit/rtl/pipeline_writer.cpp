#include "jit/rtl/pipeline_writer.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace ferry::jit::rtl {
namespace {

constexpr int kShortestDelayLine = 3;

std::string_view defaultNameOf(const Value& value) {
  switch (value.kind) {
    case Kind::Add: return "sum";
    case Kind::Subtract: return "difference";
    case Kind::Multiply: return "product";
    case Kind::ShiftLeft... Kind::ShiftRightUnsigned: return "shifted";
    case Kind::Min: return "least";
    case Kind::Max: return "greatest";
    case Kind::Equal: return "is_equal";
    case Kind::Less: return "is_less";
    case Kind::Below: return "is_below";
    case Kind::Select: return "chosen";
    case Kind::Unit: return "computed";
    case Kind::Phi: return "carried";
    case Kind::Allocate: return "made";
    default: return value.bits == 1 ? "holds" : "bits";
  }
}

std::string signalAt(const Operation& operation, int stage) {
  if (operation.role != Role::Steady) {
    return stage == operation.readyStage() ? nameOf(operation) : fmt::format("{}_s{}", nameOf(operation), stage);
  }
  const Value& value = *operation.value;
  return value.isConstant() ? literal(value.bits, value.immediate) : holderOf(value);
}

// Some bits of an operand, with zeros beyond its end.
std::string partOf(const Operation& operation, size_t index, unsigned bits, unsigned lowest) {
  const Value& operand = *operation.operands[index]->value;
  if (operand.isConstant()) return literal(bits, operand.immediate >> lowest);
  unsigned present = std::min(bits, operand.bits - lowest);
  std::string part = operandOf(operation, index);
  if (present < operand.bits)
    part += present == 1 ? fmt::format("[{}]", lowest) : fmt::format("[{}:{}]", lowest + present - 1, lowest);
  return present == bits ? part : fmt::format("{{{}'d0, {}}}", bits - present, part);
}

std::string expressionOf(const Engine& engine, const Operation& operation) {
  const Value& value = *operation.value;
  const Segment& segment = *operation.segment;
  auto operand = [&](size_t index) { return operandOf(operation, index); };
  if (operation.role == Role::Read)
    return fmt::format("{}[{}]", holderOf(value), threadIn(engine, segment, operation.stage));
  if (value.isPlainDelay()) return operand(1);
  if (value.kind == Kind::Phi)
    return fmt::format("{}_first[{}] ? {} : {}", nameOf(segment), operation.stage, operand(0), operand(1));
  switch (value.kind) {
    case Kind::Total: {
      const Loop& scope = *value.loop->children[value.position - 1];
      auto forking = std::ranges::find_if(
          engine.segments, [&](const Segment& other) { return other.forked != nullptr && scope.contains(other.loop); });
      return fmt::format("lanes{}_total{}", forking->forked->index, value.immediate);
    }
    case Kind::Subtract: return fmt::format("{} - {}", operand(0), operand(1));
    case Kind::Not: return "~" + operand(0);
    case Kind::ShiftLeft: return fmt::format("{} << {}", operand(0), operand(1));
    case Kind::ShiftRight: return fmt::format("$signed({}) >>> {}", operand(0), operand(1));
    case Kind::ShiftRightUnsigned: return fmt::format("{} >> {}", operand(0), operand(1));
    case Kind::Equal: return fmt::format("{} == {}", operand(0), operand(1));
    case Kind::Less: return fmt::format("$signed({}) < $signed({})", operand(0), operand(1));
    case Kind::Below: return fmt::format("{} < {}", operand(0), operand(1));
    case Kind::Select: return fmt::format("{} ? {} : {}", operand(0), operand(1), operand(2));
    case Kind::Slice: return partOf(operation, 0, value.bits, value.immediate);
    case Kind::SignExtend: {
      unsigned bits = value.inputs[0]->bits;
      return fmt::format("{{{{{}{{{}}}}}, {}}}", value.bits - bits, partOf(operation, 0, 1, bits - 1), operand(0));
    }
    case Kind::Lookup: return fmt::format("TABLE{0}[{1}*32'({2})+:{1}]", value.immediate, value.bits, operand(0));
    default: return combine(value.kind, operand(0), operand(1));
  }
}

class PipelineWriter {
 public:
  PipelineWriter(Text& out, const Engine& engine, const Segment& segment, std::set<std::string>& files)
      : out_(out),
        engine_(engine),
        segment_(segment),
        files_(files),
        name_(nameOf(segment)),
        taps_(findTaps(segment)) {}

  void write() {
    writeHeading();
    declareSignals();
    writeSequencer();
    std::vector<const Operation*> byStage(segment_.operations.begin(), segment_.operations.end());
    std::ranges::sort(byStage, {},
                      [](const Operation* operation) { return std::pair(operation->stage, operation->id); });
    for (const Operation* operation : byStage) {
      writeOperation(*operation);
      writeDelays(*operation);
    }
    if (registers_.str().empty()) return;
    out_.line("  always_ff @(posedge clock) begin\n    if (run) begin");
    out_.add(registers_);
    out_.line("    end\n  end");
  }

 private:
  static bool hasResult(const Operation& operation) {
    bool isSink = operation.role == Role::Write || operation.role >= Role::Prefetch;
    return !isSink && operation.value->bits > 0;
  }

  void writeHeading() {
    std::string line = printable(segment_.loop->line.text());
    std::string what = segment_.loop->parent == nullptr ? "the method's own code" : "the body of the loop at " + line;
    if (segment_.shape == Segment::Shape::Barrier)
      what = "waits until all threads have ended and all writes have arrived";
    if (segment_.shape == Segment::Shape::Loop) {
      what = fmt::format("the loop at {}, with an initiation interval of {}", line, segment_.interval);
    }
    out_.line("\n  // --- {}: {} ---\n", name_, what);
  }

  void declareSignals() {
    std::map<unsigned, std::vector<std::string>> byBits;
    for (const Operation* operation : segment_.operations) {
      if (!hasResult(*operation)) continue;
      std::vector<std::string>& names = byBits[operation->value->bits];
      names.push_back(nameOf(*operation));
      int from = operation->readyStage();
      for (int stage : taps_[operation]) {
        for (int between = stage - from < kShortestDelayLine ? from + 1 : stage; between <= stage; between++) {
          names.push_back(signalAt(*operation, between));
        }
        from = stage;
      }
    }
    constexpr size_t kNamesPerLine = 6;
    for (const auto& [bits, names] : byBits) {
      for (size_t first = 0; first < names.size(); first += kNamesPerLine) {
        out_.line("  {} {};", typeOf(bits),
                  fmt::join(std::span(names).subspan(first, std::min(kNamesPerLine, names.size() - first)), ", "));
      }
    }
  }

  void writeSequencer() {
    std::vector<std::string> arrivals;
    std::vector<std::string> threads;
    if (segment_.index == 0) {
      arrivals.emplace_back("starts");
      threads.emplace_back(engine_.isMain() ? "1'd0" : "starting");
    }
    for (const Segment* from : segment_.predecessors) {
      std::string condition =
          from->branch == nullptr
              ? ""
              : fmt::format(" && {}{}_branches", from->alternative == &segment_ ? "" : "!", nameOf(*from));
      arrivals.push_back(fmt::format("{}_leaves{}", nameOf(*from), condition));
      threads.push_back(threadIn(engine_, *from, from->depth));
    }
    arrivals.resize(2, "1'd0");
    threads.resize(2, literal(std::max(engine_.threadsLog, 1U), 0));
    out_.line("  ferry_sequencer #(.THREADS_LOG({}), .DEPTH({}), .INTERVAL({}), .EXIT({}), .SKEW({})) {} (",
              engine_.threadsLog, segment_.depth, segment_.interval,
              segment_.exit != nullptr ? segment_.exit->stage : 0, segment_.skew, name_);
    out_.line("      .clock(clock), .clear(clear), .run(run), .arrives({{{}, {}}}),", arrivals[1], arrivals[0]);
    out_.line("      .arriving({{{}, {}}}), .hold({}), .repeats({}),", threads[1], threads[0],
              segment_.shape == Segment::Shape::Barrier ? "!passes_barrier" : "1'd0",
              segment_.exit != nullptr ? operandOf(*segment_.exit, 0) : "1'd0");
    out_.line("      .valid({0}_valid), .first({0}_first), .last({0}_last), .thread({0}_thread),", name_);
    out_.line("      .is_awaited({0}_is_awaited), .leaves({0}_leaves));", name_);
  }

  void writeOperation(const Operation& operation) {
    const Value& value = *operation.value;
    if (operation.role == Role::Branch) return out_.line("  assign {}_branches = {};", name_, operandOf(operation, 0));
    if (operation.role == Role::Write) {
      std::string isLast = segment_.exit != nullptr ? fmt::format(" && {}_last[{}]", name_, operation.stage) : "";
      std::string thread = engine_.isMain() ? "" : fmt::format("[{}]", threadIn(engine_, segment_, operation.stage));
      return registers_.line("      if ({}{}) {}{} <= {};", isActive(operation), isLast, holderOf(value), thread,
                             operandOf(operation, 0));
    }
    if (!hasResult(operation) || operation.computes(Kind::Load) || operation.computes(Kind::Allocate)) return;
    if (std::exchange(lastStage_, operation.stage) != operation.stage) out_.line("  // Stage {}", operation.stage);
    std::string comment =
        std::exchange(lastLine_, value.line) != value.line ? "  // " + printable(value.line.text()) : "";
    if (operation.timing.unit) return writeUnit(operation, comment);
    out_.line("  assign {} = {};{}", nameOf(operation), expressionOf(engine_, operation), comment);
  }

  void writeUnit(const Operation& operation, const std::string& comment) {
    const Unit& unit = *operation.timing.unit;
    const UnitShape& shape = operation.timing.shape;
    files_.insert(unit.files.begin(), unit.files.end());
    std::string result = nameOf(operation);
    if (shape.resultBits < operation.value->bits) {
      out_.line("  assign {}[{}:{}] = '0;", result, operation.value->bits - 1, shape.resultBits);
      result += fmt::format("[{}:0]", shape.resultBits - 1);
    }
    std::string second = shape.secondBits > 0 ? fmt::format(" .b({}),", partOf(operation, 1, shape.secondBits, 0)) : "";
    out_.line("  {} #({}) unit{} ({}", unit.module, unit.parameters, operation.id, comment);
    out_.line("      .clock(clock), .run(run), .a({}),{} .result({}));", partOf(operation, 0, shape.firstBits, 0),
              second, result);
  }

  void writeDelays(const Operation& operation) {
    int from = operation.readyStage();
    for (int stage : taps_[&operation]) {
      if (stage - from >= kShortestDelayLine) {
        files_.insert("ferry_delay_line.sv");
        out_.line("  ferry_delay_line #({}, {}) delay{}_s{} (clock, run, tick, {}, {});", operation.value->bits,
                  stage - from, operation.id, stage, signalAt(operation, from), signalAt(operation, stage));
        from = stage;
      }
      for (; from < stage; from++)
        registers_.line("      {} <= {};", signalAt(operation, from + 1), signalAt(operation, from));
    }
  }

  Text& out_;
  const Engine& engine_;
  const Segment& segment_;
  std::set<std::string>& files_;
  const std::string name_;
  std::map<const Operation*, std::vector<int>> taps_;
  Text registers_;
  int lastStage_ = -1;
  SourceLine lastLine_;
};

}  // namespace

void writePipeline(Text& out, const Engine& engine, const Segment& segment, std::set<std::string>& files) {
  PipelineWriter(out, engine, segment, files).write();
}

std::string nameOf(const Segment& segment) {
  constexpr const char* kShapes[] = {"code", "loop", "barrier"};
  return fmt::format("{}{}", kShapes[static_cast<size_t>(segment.shape)], segment.index);
}

std::string nameOf(const Operation& operation) {
  const Value& value = *operation.value;
  const std::string& name = value.name.empty() && value.memory != nullptr ? value.memory->name : value.name;
  return fmt::format("{}_{}", identifierOf(name, defaultNameOf(value)), operation.id);
}

std::string operandOf(const Operation& operation, size_t index) {
  return signalAt(*operation.operands[index], stageOfUse(operation, index));
}

std::string isActive(const Operation& operation) {
  return fmt::format("{}_valid[{}]", nameOf(*operation.segment), operation.stage);
}

std::string threadIn(const Engine& engine, const Segment& segment, int stage) {
  if (engine.isMain()) return "1'd0";
  return fmt::format("{}_thread[{}+:{}]", nameOf(segment), stage * engine.threadsLog, engine.threadsLog);
}

std::string combine(Kind kind, const std::string& left, const std::string& right) {
  switch (kind) {
    case Kind::Min: return fmt::format("$signed({0}) < $signed({1}) ? {0} : {1}", left, right);
    case Kind::Max: return fmt::format("$signed({0}) < $signed({1}) ? {1} : {0}", left, right);
    case Kind::And: return left + " & " + right;
    case Kind::Or: return left + " | " + right;
    case Kind::Xor: return left + " ^ " + right;
    default: return left + " + " + right;
  }
}

}  // namespace ferry::jit::rtl
