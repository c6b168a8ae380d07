// The parser's bookkeeping: paths, their merges, and the states that let compiled code give up.
#include "jit/frontend/parser.h"

#include <algorithm>

#include "vm/bytecode/monitor_balance.h"
#include "vm/bytecode/numeric_constant.h"
#include "vm/bytecode/type_flow.h"
#include "vm/diagnostics/profiling.h"

namespace ferry::jit {
namespace {

constexpr int64_t kMaxUnrolledTrips = 5;
constexpr int64_t kMaxUnrolledBytes = 500;
constexpr uint32_t kNodeBudgetForUnrolling = 2000;
// In hardware an unrolled loop takes one cycle, but each copy of an inner loop is a pipeline of its own.
constexpr int64_t kMaxTripsInHardware = 8;
constexpr int64_t kMaxOuterTripsInHardware = 3;

Type typeOfSlot(vm::SlotType type) {
  switch (type) {
    case vm::SlotType::Int: return Type::Int;
    case vm::SlotType::Long: return Type::Long;
    case vm::SlotType::Float: return Type::Float;
    case vm::SlotType::Double: return Type::Double;
    case vm::SlotType::Reference: return Type::Reference;
    default: return Type::Void;
  }
}

Facts commonFacts(const std::vector<Node*>& values) {
  std::optional<Facts> common;
  bool isNonNull = true;
  for (Node* value : values) {
    const Facts& facts = value->facts;
    isNonNull &= facts.isNonNull;
    if (value->isConstant()) continue;
    if (!common) common = Facts{facts.type, facts.isExact};
    common->isExact &= facts.isExact && facts.type == common->type;
    while (common->type != nullptr && (facts.type == nullptr || !facts.type->isSubtypeOf(*common->type))) {
      common->type = common->type->super;
    }
  }
  Facts facts = common.value_or(Facts{});
  facts.isNonNull = isNonNull;
  return facts;
}

void countForProfile(Emitter out, Graph& graph, const Method& method, size_t counter, int64_t amount) {
  size_t offset = vm::methodCountsOffset(method) + counter - offsetof(vm::ThreadState, counts);
  out.emit(Op::Count, Type::Void, {graph.longConstant(amount)}, static_cast<int64_t>(offset));
}

}  // namespace

std::optional<vm::Refusal> buildGraph(vm::Thread& thread, const vm::CompileRequest& request, const Target& target,
                                      Graph& graph) {
  Method& method = *request.method;
  if (method.decoded.load()->hasSubroutines) return vm::Refusal{"subroutines"};
  std::unique_ptr<BlockMap> map = BlockMap::build(method, request.osrBci.value_or(0));
  if (map == nullptr) {
    bool isBalanced = vm::balancesMonitors(method.holder->pool(), method.code());
    return vm::Refusal{isBalanced ? "irreducible-loop" : "unbalanced-monitors"};
  }
  Compilation compilation{thread, request, target, graph, {}};
  Parser(compilation, method, *map, nullptr, nullptr).parseRoot();
  graph.parsedNodeCount = graph.nodeCount();
  graph.analyzeControlFlow();
  return std::nullopt;
}

Parser::Parser(Compilation& compilation, Method& method, const BlockMap& map, Parser* caller, FrameState* callerState)
    : compilation_(compilation),
      target_(compilation.target),
      graph_(compilation.graph),
      method_(method),
      map_(map),
      caller_(caller),
      callerState_(callerState),
      arrivals_(map.blocks.size()),
      loopHeaders_(map.blocks.size()) {}

void Parser::parseRoot() {
  path_.block = graph_.entry;
  if (std::optional<uint32_t> bci = compilation_.request.osrBci) {
    enterLoopFromInterpreter(*bci);
  } else {
    Arguments arguments;
    auto addParameter = [&](BasicType type, Facts facts) {
      arguments.push_back(out().emit(Op::Parameter, typeOf(type), {}, std::ssize(arguments)));
      arguments.back()->facts = facts;
    };
    if (!method_.is(vm::kStatic)) {
      addParameter(BasicType::Reference, {method_.holder, method_.holder->is(vm::kFinal), /*isNonNull=*/true});
    }
    vm::forEachParameter(method_.descriptor(), [&](std::string_view parameter) {
      addParameter(vm::basicTypeOf(parameter), factsOf(parameter, *method_.holder));
    });
    enterMethod(arguments);
  }
  parseBlocks();
}

void Parser::enterMethod(const Arguments& arguments) {
  path_.locals.assign(method_.code().maxLocals, nullptr);
  path_.stack.clear();
  auto next = arguments.begin();
  method_.forEachArgument([&](BasicType, int slot) { path_.locals[slot] = *next++; });
  if (target_.isProfiled(method_)) {
    countForProfile(out(), graph_, method_, offsetof(vm::MethodCounts, calls), 1);
    noteSideEffect();
  }
  if (method_.is(vm::kSynchronized)) {
    lock_ = method_.is(vm::kStatic) ? graph_.objectConstant(method_.holder->mirror(), true) : arguments[0];
    for (const Parser* outer = caller_; outer != nullptr; outer = outer->caller_) {
      skipsLock_ |= outer->lock_ != nullptr && withoutPi(outer->lock_) == withoutPi(lock_);
    }
  }
  if (lock_ != nullptr && !skipsLock_) {
    out().emit(Op::MonitorEnter, Type::Void, {lock_})->state = stateAfter();
    forgetMemory();
    noteSideEffect();
  }
  arrivals_[0].push_back(takePath());
}

void Parser::enterLoopFromInterpreter(uint32_t bci) {
  Node* frame = out().emit(Op::Parameter, Type::Long);
  auto read = [&](Type type, size_t slot) -> Node* {
    if (type == Type::Void) return nullptr;
    Node* offset = graph_.longConstant(static_cast<int64_t>(slot * sizeof(vm::Slot)));
    return out().emit(Op::LoadRaw, type, {out().binary(Op::Add, frame, offset)});
  };
  vm::FrameTypes types = method_.typeFlow().typesAt(bci);
  for (uint32_t local = 0; local < types.locals.size(); local++) {
    path_.locals.push_back(map_.isLive(local, bci) ? read(typeOfSlot(types.locals[local]), local) : nullptr);
  }
  for (uint32_t depth = 0; depth < types.stack.size(); depth++) {
    path_.stack.push_back(read(typeOfSlot(types.stack[depth]), vm::Scope::operandSlot(method_, depth)));
  }
  if (method_.is(vm::kSynchronized)) lock_ = read(Type::Reference, vm::Scope::lockSlot(method_));
  arrivals_[0].push_back(takePath());
}

void Parser::parseBlocks() {
  for (uint32_t index = 0; index < map_.blocks.size(); index++) parseBlock(index);
}

// A loop of a few known trips, such as one over a pixel's neighbours, is parsed once for each. That leaves the loop
// around it innermost. Whatever trips remain when its test stops being constant become a loop as usual.
void Parser::parseBlock(uint32_t index) {
  const BytecodeBlock& block = map_.blocks[index];
  for (int64_t tripsLeft = INT64_MAX; !arrivals_[index].empty();) {
    compilation_.thread.poll();
    for (Path& path : arrivals_[index]) {
      for (uint32_t local = 0; local < path.locals.size(); local++) {
        if (!map_.isLive(local, block.code->startBci)) path.locals[local] = nullptr;
      }
    }
    path_ = merge(std::exchange(arrivals_[index], {}));
    blockIndex_ = index;
    bytecode_.bci = block.code->startBci;
    if (!block.isLoopHeader) return parseInstructions(index);
    std::optional<int64_t> trips = fewTripsLeft();
    bool peels = trips && *trips < tripsLeft;
    tripsLeft = trips.value_or(0);
    loopHeaders_[index] = {};
    if (!peels) beginLoop();
    parseInstructions(index);
    if (!peels) return;
    for (uint32_t member : std::span(block.loopBlocks).subspan(1)) parseBlock(member);
  }
}

void Parser::parseInstructions(uint32_t index) {
  const vm::BasicBlock& code = *map_.blocks[index].code;
  if (closedWorld() != nullptr && map_.onlyThrows(method_.code(), index)) {
    beginInstruction(code.startBci);
    return trap(TrapReason::Exception);
  }
  for (uint32_t bci = code.startBci; bci < code.endBci && path_.block != nullptr; bci = bytecode_.nextBci) {
    beginInstruction(bci);
    parseInstruction();
  }
  if (path_.block != nullptr) goTo(code.endBci);
}

std::optional<int64_t> Parser::fewTripsLeft() const {
  const BytecodeBlock& loop = map_.blocks[blockIndex_];
  if (isQuick() || graph_.nodeCount() > kNodeBudgetForUnrolling) return std::nullopt;
  std::vector<int64_t> operands;
  vm::Bytecode next = vm::decodeBytecode(method_.code().bytecode, loop.code->startBci);
  for (; next.bci != loop.code->lastBci; next = vm::decodeBytecode(method_.code().bytecode, next.nextBci)) {
    std::optional<vm::NumericConstant> constant = vm::numericConstantOf(method_.holder->pool(), next);
    Node* local = next.opcode == vm::Opcode::iload ? path_.locals[next.operand] : nullptr;
    if (!constant && (local == nullptr || !local->isConstant())) return std::nullopt;
    operands.push_back(constant ? static_cast<int32_t>(constant->bits) : local->immediate);
  }
  if (operands.empty() || next.opcode < vm::Opcode::ifeq || next.opcode > vm::Opcode::if_icmple) return std::nullopt;
  int64_t distance = (operands.size() > 1 ? operands[1] : 0) - operands[0];
  // These leave the loop, as javac has it, only once the counter is past the limit.
  if (next.opcode == vm::Opcode::if_icmpgt || next.opcode == vm::Opcode::ifgt) distance++;
  if (next.opcode == vm::Opcode::if_icmplt || next.opcode == vm::Opcode::iflt) distance--;
  int64_t trips = std::abs(distance);
  int64_t bytes = 0;
  for (uint32_t member : loop.loopBlocks)
    bytes += map_.blocks[member].code->endBci - map_.blocks[member].code->startBci;
  int64_t mostTrips = kMaxUnrolledTrips;
  if (closedWorld() != nullptr) {
    auto headers =
        std::ranges::count_if(loop.loopBlocks, [&](uint32_t member) { return map_.blocks[member].isLoopHeader; });
    mostTrips = headers > 1 ? kMaxOuterTripsInHardware : kMaxTripsInHardware;
  }
  return trips <= mostTrips && trips * bytes <= kMaxUnrolledBytes ? std::optional(trips) : std::nullopt;
}

void Parser::beginLoop() {
  const BytecodeBlock& loop = map_.blocks[blockIndex_];
  flushCounts();
  if (closedWorld() != nullptr) closedWorld()->noteInstruction(method_, bytecode_.bci);
  out().emit(Op::LoopEntry, Type::Void)->state = stateAfter();
  LoopHeader& header = loopHeaders_[blockIndex_];
  header.block = graph_.newBlock(path_.block->frequency * loop.iterationsPerEntry);
  out().jump(header.block);
  path_.block = header.block;
  auto makePhi = [&](Node*& value) {
    return value != nullptr ? value = graph_.newPhi(header.block, value->type, {value}) : nullptr;
  };
  for (size_t local = 0; local < path_.locals.size(); local++) {
    header.localPhis.push_back(loop.localsWrittenInLoop[local] ? makePhi(path_.locals[local]) : nullptr);
    if (closedWorld() != nullptr) closedWorld()->noteLocal(header.localPhis.back(), method_, local, bytecode_.bci);
  }
  for (Node*& operand : path_.stack) header.stackPhis.push_back(makePhi(operand));
  // A constructor's loop may be about to set a final field that has been read.
  if (method_.isConstructor()) path_.memory.clear();
  forgetMemory();
  noteSideEffect();
  if (target_.polls) out().emit(Op::Poll, Type::Void)->state = stateAfter();
}

void Parser::beginInstruction(uint32_t bci) {
  bytecode_ = vm::decodeBytecode(method_.code().bytecode, bci);
  instruction_ = &method_.decoded.load()->at(bci);
  stackBefore_ = path_.stack;
  if (closedWorld() != nullptr) closedWorld()->noteInstruction(method_, bci);
  uncountedBefore_ = path_.uncounted;
  count(&gc::Counts::bytecodes);
  if (target_.isProfiled(method_)) path_.unprofiledBytecodes[&method_]++;
}

void Parser::goTo(uint32_t bci) {
  std::optional<uint32_t> target = map_.successorAt(blockIndex_, bci);
  FERRY_ASSERT(target.has_value());
  if (*target <= blockIndex_ && loopHeaders_[*target].block != nullptr) return takeBackEdge(loopHeaders_[*target]);
  arrivals_[*target].push_back(takePath());
}

void Parser::takeBackEdge(LoopHeader& header) {
  flushCounts();
  auto addInputs = [](const std::vector<Node*>& phis, const std::vector<Node*>& values) {
    for (size_t slot = 0; slot < phis.size(); slot++) {
      if (phis[slot] != nullptr) phis[slot]->inputs.push_back(values[slot]);
    }
  };
  addInputs(header.localPhis, path_.locals);
  addInputs(header.stackPhis, path_.stack);
  out().jump(header.block);
  path_.block = nullptr;
}

Path Parser::takePath() { return std::exchange(path_, {}); }

Path Parser::merge(std::vector<Path> paths) {
  if (paths.size() <= 1) return paths.empty() ? Path() : std::move(paths[0]);
  Block* block = graph_.newBlock(0);
  for (Path& path : paths) {
    std::swap(path_, path);
    flushCounts();
    block->frequency += path_.block->frequency;
    out().jump(block);
    std::swap(path_, path);
  }
  Path merged = paths[0];
  merged.block = block;
  for (std::vector<Node*> Path::* slots : {&Path::locals, &Path::stack}) {
    for (size_t slot = 0; slot < (merged.*slots).size(); slot++) {
      std::vector<Node*> values;
      values.reserve(paths.size());
      for (const Path& path : paths) values.push_back((path.*slots)[slot]);
      (merged.*slots)[slot] = mergeValues(block, std::move(values));
    }
  }
  for (const Path& path : paths) {
    if (path.checkpoint != merged.checkpoint) merged.checkpoint = nullptr;
  }
  for (KnownValue& known : merged.memory) {
    std::vector<Node*> values;
    for (const Path& path : paths) {
      auto same = std::ranges::find_if(path.memory, [&](const KnownValue& other) { return other.isAt(known); });
      if (same != path.memory.end() && withoutPi(same->value) == withoutPi(known.value)) values.push_back(same->value);
    }
    known.value = values.size() == paths.size() ? mergeValues(block, std::move(values)) : nullptr;
  }
  std::erase_if(merged.memory, [](const KnownValue& known) { return known.value == nullptr; });
  return merged;
}

Node* Parser::mergeValues(Block* block, std::vector<Node*> values) {
  Node* first = values[0];
  if (std::ranges::any_of(values, [&](Node* value) { return value == nullptr || value->type != first->type; }))
    return nullptr;
  if (std::ranges::all_of(values, [&](Node* value) { return value == first; })) return first;
  Facts facts = commonFacts(values);
  if (std::ranges::all_of(values, [&](Node* value) { return withoutPi(value) == withoutPi(first); })) {
    // If one path has learnt nothing that the others have not, its view of the value holds for all.
    for (Node* candidate : values) {
      auto restsOnCandidate = [&](Node* value) {
        while (value != candidate && value->op == Op::Pi) value = value->inputs[0];
        return value == candidate;
      };
      if (std::ranges::all_of(values, restsOnCandidate)) return candidate;
    }
    return Emitter(graph_, block).pi(withoutPi(first), nullptr, facts);
  }
  Node* phi = graph_.newPhi(block, first->type, std::move(values));
  phi->facts = facts;
  return phi;
}

Path Parser::split(Node* condition, double probability) {
  if (condition->isConstant()) return condition->immediate != 0 ? Path() : takePath();
  Emitter branch = out();
  branch.terminate(Op::Branch, {condition});
  Path other = path_;
  path_.block = branch.addSuccessor(branch.block->frequency * probability);
  other.block = branch.addSuccessor(branch.block->frequency * (1 - probability));
  return other;
}

void Parser::tally(const uint32_t& count) {
  if (isQuick()) out().emit(Op::Tally, Type::Void, {}, CounterSymbol{&count});
}

void Parser::count(uint64_t gc::Counts::* counter) {
  if (target_.counts) path_.uncounted.*counter += 1;
}

void Parser::countAccess(Node* object, BasicType type, gc::Access access) {
  if (target_.countsExactly) count(access == gc::Access::Read ? &gc::Counts::reads : &gc::Counts::writes);
  if (target_.watch == nullptr) return;
  out().emit(Op::Watch, Type::Void, {object, graph_.longConstant(1 << vm::sizeShift(type))},
             static_cast<int64_t>(access));
  noteSideEffect();
}

void Parser::flushCounts() {
  if (!target_.counts) return;
  gc::Counts counts = std::exchange(path_.uncounted, {});
  auto add = [&](uint64_t amount, int64_t offset) {
    if (amount != 0) out().emit(Op::Count, Type::Void, {graph_.longConstant(static_cast<int64_t>(amount))}, offset);
  };
  add(counts.bytecodes, offsetof(gc::Counts, bytecodes));
  add(counts.reads, offsetof(gc::Counts, reads));
  add(counts.writes, offsetof(gc::Counts, writes));
  for (auto [method, bytecodes] : std::exchange(path_.unprofiledBytecodes, {})) {
    countForProfile(out(), graph_, *method, offsetof(vm::MethodCounts, bytecodes), bytecodes);
  }
  noteSideEffect();
}

FrameState* Parser::captureState(const std::vector<Node*>& stack, const gc::Counts& uncounted) {
  FrameState state{callerState_, &method_,  bytecode_.bci, static_cast<uint32_t>(stack.size()),
                   {},           uncounted, skipsLock_};
  auto add = [&](uint32_t slot, Node* value) {
    if (value != nullptr) state.values.emplace_back(slot, withoutPi(value));
  };
  for (uint32_t local = 0; local < path_.locals.size(); local++) {
    if (map_.isLive(local, bytecode_.bci)) add(local, path_.locals[local]);
  }
  add(vm::Scope::lockSlot(method_), lock_);
  for (uint32_t depth = 0; depth < stack.size(); depth++) add(vm::Scope::operandSlot(method_, depth), stack[depth]);
  return graph_.newState(std::move(state));
}

FrameState* Parser::stateBefore() { return captureState(stackBefore_, uncountedBefore_); }

FrameState* Parser::checkpoint() {
  if (path_.checkpoint == nullptr) {
    path_.checkpoint = stateBefore();
    path_.nodesBeforeCheckpoint = graph_.nodeCount();
  }
  return path_.checkpoint;
}

void Parser::trap(TrapReason reason) {
  Node* node = out().terminate(Op::Trap);
  node->state = stateBefore();
  node->trapReason = reason;
  path_.block = nullptr;
}

Node* Parser::speculate(Node* condition, TrapReason reason) {
  if (condition->isConstant(1)) return nullptr;
  // A failed speculation is recorded at the state's instruction, so that must be this one.
  return out().check(condition, reason == TrapReason::Speculation ? stateBefore() : checkpoint(), reason);
}

Node* Parser::refine(Node* value, Node* check, Facts facts) {
  Node* refined = out().pi(value, check, facts);
  std::ranges::replace(path_.locals, value, refined);
  std::ranges::replace(path_.stack, value, refined);
  for (KnownValue& known : path_.memory) {
    if (known.value == value) known.value = refined;
  }
  return refined;
}

}  // namespace ferry::jit
