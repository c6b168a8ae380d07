// Branches, returns and exceptions.
#include <algorithm>
#include <map>

#include "jit/frontend/parser.h"
#include "jit/runtime/runtime_calls.h"
#include "vm/loading/loader.h"
#include "vm/loading/resolution.h"

namespace ferry::jit {
namespace {

using vm::Opcode;

// With fewer runs than this, a path that was never taken says little.
constexpr uint64_t kRunsToTrustProfile = 16;
constexpr double kExceptionProbability = 0.01;

// Null unless it is one of the common exceptions, and has been thrown before.
Class* classThrownBy(const void* thrower) {
  const std::pair<const void*, std::string_view> classNames[] = {
      {functionAddress(runtime::throwNullPointer), "java/lang/NullPointerException"},
      {functionAddress(runtime::throwDivisionByZero), "java/lang/ArithmeticException"},
      {functionAddress(runtime::throwIndexOutOfBounds), "java/lang/ArrayIndexOutOfBoundsException"},
      {functionAddress(runtime::throwClassCast), "java/lang/ClassCastException"},
  };
  for (auto [function, name] : classNames) {
    Class* type = function == thrower ? vm::Loader::boot().findLoaded(name) : nullptr;
    if (type != nullptr && type->isInitialized()) return type;
  }
  return nullptr;
}

}  // namespace

void Parser::parseBranch() {
  Opcode opcode = bytecode_.opcode;
  bool comparesReferences = opcode >= Opcode::if_acmpeq;
  Type type = comparesReferences ? Type::Reference : Type::Int;
  bool hasTwoOperands = opcode >= Opcode::if_icmpeq && opcode <= Opcode::if_acmpne;
  Node* right = hasTwoOperands ? pop(type) : graph_.constant(type, 0);
  Node* left = pop(type);

  // The opcodes come in runs of eq, ne, lt, ge, gt, le, in which each odd one negates the one before.
  int relation = opcode >= Opcode::ifnull ? static_cast<int>(opcode) - static_cast<int>(Opcode::ifnull)
                                          : (static_cast<int>(opcode) - static_cast<int>(Opcode::ifeq)) % 6;
  if (relation >= 4) std::swap(left, right);
  Node* taken = relation < 2 ? out().equal(left, right) : out().less(left, right);
  if (relation % 2 == 1) taken = out().negation(taken);

  vm::BranchCounts counts = instruction_->branch;
  uint64_t runs = uint64_t{counts.taken} + counts.notTaken;
  if (speculates() && !taken->isConstant()) {
    if (runs == 0) return trap(TrapReason::Unreached);
    if (runs >= kRunsToTrustProfile && (counts.taken == 0 || counts.notTaken == 0)) {
      Node* seen = counts.taken != 0 ? taken : out().negation(taken);
      learnFrom(seen, isLoopTest() ? branchToTrap(seen, 1.0 / static_cast<double>(runs))
                                   : speculate(seen, TrapReason::Unreached));
      // Outside a loop, only the ratio of the two counts matters.
      if (map_.hasLoops()) tally(counts.taken != 0 ? instruction_->branch.taken : instruction_->branch.notTaken);
      return goTo(counts.taken != 0 ? bytecode_.operand : bytecode_.nextBci);
    }
  }
  Node* notTaken = out().negation(taken);
  Path other = split(taken, (counts.taken + 0.5) / (static_cast<double>(runs) + 1));
  if (path_.block != nullptr) {
    learnFrom(taken, nullptr);
    if (!taken->isConstant()) tally(instruction_->branch.taken);
    goTo(bytecode_.operand);
  }
  path_ = std::move(other);
  if (path_.block == nullptr) return;
  learnFrom(notTaken, nullptr);
  if (!taken->isConstant()) tally(instruction_->branch.notTaken);
}

bool Parser::isLoopTest() const {
  bool comparesOrder = bytecode_.opcode < Opcode::if_acmpeq &&
                       (static_cast<int>(bytecode_.opcode) - static_cast<int>(Opcode::ifeq)) % 6 >= 2;
  return comparesOrder &&
         (map_.blocks[blockIndex_].isLoopHeader || static_cast<uint32_t>(bytecode_.operand) <= bytecode_.bci);
}

Node* Parser::branchToTrap(Node* condition, double trapProbability) {
  Path unreached = split(condition, 1 - trapProbability);
  std::swap(path_, unreached);
  trap(TrapReason::Unreached);
  path_ = std::move(unreached);
  return nullptr;
}

void Parser::learnFrom(Node* condition, Node* check) {
  if (condition->op == Op::InstanceOf && condition->immediate == 0) {
    Node* object = cast(condition->object(), *condition->subject, check);
    if (object->op == Op::Pi) object->facts.isNonNull = true;
    return;
  }
  Node* negated = condition->op == Op::Not ? condition->inputs[0] : nullptr;
  if (negated == nullptr || negated->op != Op::Equal || negated->inputs[1] != graph_.constant(Type::Reference, 0))
    return;
  Facts facts = negated->object()->facts;
  facts.isNonNull = true;
  refine(negated->object(), check, facts);
}

void Parser::parseSwitch() {
  vm::SwitchTable table(method_.code().bytecode, bytecode_.bci);
  Node* key = pop(Type::Int);
  auto targetOf = [&](uint32_t row) { return row < table.size() ? table.target(row) : table.defaultTarget(); };
  if (key->isConstant()) {
    uint32_t row = 0;
    while (row < table.size() && table.key(row) != key->immediate) row++;
    return goTo(targetOf(row));
  }

  std::vector<double> counts;
  std::map<uint32_t, double> runsByTarget;
  double runs = 0;
  for (uint32_t row = 0; row <= table.size(); row++) {
    runs += counts.emplace_back(instruction_->cases[row].count);
    runsByTarget[targetOf(row)] += counts.back();
  }
  if (speculates() && runs == 0) return trap(TrapReason::Unreached);
  auto isPruned = [&](uint32_t row) {
    return speculates() && runs >= kRunsToTrustProfile && runsByTarget[targetOf(row)] == 0;
  };

  Emitter branch = out();
  branch.terminate(Op::Switch, {key});
  Path before = takePath();
  std::vector<Path> prunedPaths;
  for (uint32_t row = 0; row <= table.size(); row++) {
    bool isLikeDefault = targetOf(row) == table.defaultTarget() || (isPruned(row) && isPruned(table.size()));
    if (row < table.size() && isLikeDefault) {
      counts.back() += counts[row];
      continue;
    }
    if (row < table.size()) branch.block->switchKeys.push_back(table.key(row));
    path_ = before;
    path_.block = branch.addSuccessor(branch.block->frequency * (counts[row] + 0.01) / (runs + 1));
    if (isPruned(row)) {
      path_.uncounted = {};
      path_.unprofiledBytecodes = {};
      prunedPaths.push_back(takePath());
    } else {
      tally(instruction_->cases[row].count);
      goTo(targetOf(row));
    }
  }
  path_ = merge(std::move(prunedPaths));
  if (path_.block != nullptr) trap(TrapReason::Unreached);
}

void Parser::parseReturn() {
  Type type = typeOf(method_.returnType);
  Node* result = type != Type::Void ? pop(type) : nullptr;
  if (type == Type::Int) result = out().narrow(result, method_.returnType);
  releaseLock();
  if (caller_ == nullptr) {
    flushCounts();
    out().terminate(Op::Return, result != nullptr ? Arguments{result} : Arguments{});
    path_.block = nullptr;
    return;
  }
  path_.locals.clear();
  path_.stack = {result};
  returns_.push_back(takePath());
}

void Parser::releaseLock() {
  if (lock_ == nullptr || skipsLock_) return;
  out().emit(Op::MonitorExit, Type::Condition, {lock_});
  noteSideEffect();
}

bool Parser::hasHandlerOrLock() const {
  auto covers = [&](const vm::ExceptionHandler& handler) { return handler.covers(bytecode_.bci); };
  return lock_ != nullptr || std::ranges::any_of(method_.code().handlers, covers) ||
         (caller_ != nullptr && caller_->hasHandlerOrLock());
}

Node* Parser::finishCall(Node* call, BasicType resultType) {
  call->state = stateAfter();
  call->completesWith = resultType;
  call->onException = whenExceptionIsRare();
  forgetMemory();
  noteSideEffect();
  if (call->onException == OnException::Unwind || !expectsException()) return call;
  call->onException = OnException::Return;
  Path returned = split(out().emit(Op::HasException, Type::Condition), kExceptionProbability);
  Node* exception = out().emit(Op::TakeException, Type::Reference);
  exception->facts.isNonNull = true;
  throwException(exception);
  path_ = std::move(returned);
  return call;
}

Node* Parser::require(Node* condition, const void* thrower, Arguments throwerArguments) {
  if (condition->isConstant(1) || !expectsException()) return speculate(condition, TrapReason::Exception);
  // A check that is sure to fail still keeps its way out, so that callers need not care.
  if (condition->isConstant()) condition = out().emit(Op::Pi, Type::Condition, {condition});
  Path failed = split(condition, 1 - kExceptionProbability);
  std::swap(path_, failed);
  flushCounts();
  if (Class* type = classThrownBy(thrower); type != nullptr && !target_.countsExactly && isCaughtUnseen(*type)) {
    throwException(allocate(Op::New, *type));
  } else {
    finishCall(emitRuntimeCall(thrower, Type::Void, std::move(throwerArguments)), BasicType::Void);
    out().terminate(Op::Unreachable);
  }
  path_ = std::move(failed);
  return nullptr;
}

// Whether the handler lies in this compilation and drops the exception, which then needs no message and no stack trace.
bool Parser::isCaughtUnseen(const Class& exception) const {
  for (const vm::ExceptionHandler& handler : method_.code().handlers) {
    if (!handler.covers(bytecode_.bci)) continue;
    Class* caught = handler.catchType != 0 ? vm::alreadyResolved<Class>(*method_.holder, handler.catchType) : nullptr;
    if (caught == nullptr) return false;
    if (!exception.isSubtypeOf(*caught)) continue;
    vm::Bytecode first = vm::decodeBytecode(method_.code().bytecode, handler.handlerBci);
    return first.opcode == Opcode::pop ||
           (first.opcode == Opcode::astore && !map_.isLive(first.operand, first.nextBci));
  }
  return caller_ != nullptr && caller_->isCaughtUnseen(exception);
}

void Parser::throwException(Node* exception) {
  path_.stack = {exception};
  noteSideEffect();
  for (const vm::ExceptionHandler& handler : method_.code().handlers) {
    if (!handler.covers(bytecode_.bci)) continue;
    Class* caught = handler.catchType != 0 ? vm::alreadyResolved<Class>(*method_.holder, handler.catchType) : nullptr;
    if ((handler.catchType != 0 && caught == nullptr) || !map_.successorAt(blockIndex_, handler.handlerBci)) {
      Node* node = out().terminate(Op::Trap, {exception});
      node->state = captureState({}, path_.uncounted);
      node->completesWith = BasicType::Void;
      node->trapReason = TrapReason::Exception;
      path_.block = nullptr;
      return;
    }
    Path uncaught = caught != nullptr ? split(out().instanceOf(exception, *caught, false), 0.5) : Path();
    if (path_.block != nullptr) {
      if (caught != nullptr) cast(exception, *caught, nullptr);
      goTo(handler.handlerBci);
    }
    path_ = std::move(uncaught);
    if (path_.block == nullptr) return;
  }
  throwOutOfMethod(exception);
}

void Parser::throwOutOfMethod(Node* exception) {
  releaseLock();
  path_.locals.clear();
  if (caller_ != nullptr) return throws_.push_back(takePath());
  flushCounts();
  // The runtime function only makes the exception pending, so nothing ever looks at this state.
  Node* call = emitRuntimeCall(functionAddress(runtime::throwObject), Type::Void, {exception});
  call->state = graph_.newState({nullptr, &method_, bytecode_.bci, 0, {}, {}});
  call->completesWith = BasicType::Void;
  out().terminate(Op::Unreachable);
  path_.block = nullptr;
}

}  // namespace ferry::jit
