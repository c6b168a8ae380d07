// Calls: finding the target, by the class hierarchy or by the profile, and inlining it where that pays.
#include <algorithm>

#include "jit/frontend/intrinsics.h"
#include "jit/frontend/parser.h"
#include "jit/runtime/runtime_calls.h"
#include "vm/calls/known.h"

namespace ferry::jit {
namespace {

using vm::MethodKind;

// Sizes are in bytes of bytecode, frequencies in runs per call of the compiled method.
constexpr size_t kTrivialSize = 12;
constexpr size_t kSmallSize = 40;
constexpr size_t kLargeSize = 330;
constexpr double kColdFrequency = 0.005;
constexpr double kHotFrequency = 0.2;
// A callee whose own machine code is bigger than this has brought its callees along, and gains little more.
constexpr size_t kLargeCodeBytes = 4000;
// LLVM's time grows with the graph.
constexpr uint32_t kNodeBudgetForQuick = 1000;
constexpr uint32_t kNodeBudgetForLarge = 2500;
constexpr uint32_t kNodeBudgetForSmall = 4500;
constexpr uint32_t kNodeBudgetForForced = 12'000;
constexpr uint32_t kNodeBudgetForHardware = 30'000;
constexpr uint32_t kGrowthByGuards = 3;
constexpr int kMaxDepth = 14;
constexpr int kMaxRecursion = 1;
// Of a call's receivers, the share that earns one class a test of its own before the virtual call.
constexpr double kDominantShare = 0.3;

bool isFullyLinked(const Method& method) {
  return std::ranges::none_of(method.decoded.load()->instructions, [&](const vm::Instruction& instruction) {
    return instruction.link == nullptr &&
           vm::needsLink(method, vm::decodeBytecode(method.code().bytecode, instruction.bci));
  });
}

bool hasLargeOptimizedCode(const Method& method) {
  const vm::CompiledCode* code = method.compiled;
  return code != nullptr && code->tier == vm::Tier::Optimized && code->end - code->begin > kLargeCodeBytes;
}

}  // namespace

Parser::Arguments Parser::popArguments(std::string_view descriptor, bool hasReceiver) {
  auto first = path_.stack.end() - vm::parameterSlotCount(descriptor) - (hasReceiver ? 1 : 0);
  Arguments arguments;
  std::copy_if(first, path_.stack.end(), std::back_inserter(arguments), [](Node* slot) { return slot != nullptr; });
  path_.stack.erase(first, path_.stack.end());
  return arguments;
}

void Parser::parseInvoke() {
  const vm::CallLink& link = *instruction_->call;
  if (link.method == nullptr) return parseUnlinkedDynamicCall();
  Method& resolved = *link.method;
  if (bytecode_.opcode == vm::Opcode::invokestatic) ensureInitialized(*resolved.holder);
  if (link.appendix != nullptr) push(graph_.objectConstant(vm::Handle(link.appendix), true));
  Arguments arguments = popArguments(resolved.descriptor(), !resolved.is(vm::kStatic));
  if (!resolved.is(vm::kStatic)) arguments[0] = nonNull(arguments[0]);
  if (link.selectsByReceiver) return callSelected(resolved, std::move(arguments));
  if (link.receiverInterface != nullptr) requireInterface(arguments[0], *link.receiverInterface);
  callDirect(resolved, arguments);
}

// The adapter and its appendix are found at run time. An adapter that has no appendix ignores the extra argument.
void Parser::parseUnlinkedDynamicCall() {
  Node* link = emitRuntimeCall(functionAddress(runtime::linkCallSite), Type::Long,
                               {graph_.symbol(MethodSymbol{&method_}), graph_.symbol(InstructionSymbol{instruction_})});
  link->state = stateBefore();
  link->onException = whenExceptionIsRare();
  Node* target = out().emit(Op::LoadRaw, Type::Long,
                            {out().binary(Op::Add, link, graph_.longConstant(offsetof(vm::CallLink, method)))});
  std::string_view descriptor = method_.holder->pool().dynamic(static_cast<uint16_t>(bytecode_.operand)).descriptor;
  Arguments arguments = popArguments(descriptor, false);
  arguments.push_back(
      out().emit(Op::LeafCall, Type::Reference, {link}, FunctionSymbol{functionAddress(runtime::appendixOf)}));
  emitCall(target, std::move(arguments), descriptor);
}

Node* Parser::requireInterface(Node* receiver, Class& interface) {
  Node* implements = out().instanceOf(receiver, interface, false);
  if (implements->isConstant(1)) return receiver;
  Node* check = require(implements, functionAddress(runtime::throwNotImplemented),
                        {receiver, graph_.symbol(ClassSymbol{&interface})});
  return out().pi(receiver, check, receiver->facts);
}

void Parser::callSelected(Method& resolved, Arguments arguments) {
  if (Method* target = findOnlyTarget(resolved, arguments[0]->facts)) return callDirect(*target, arguments);
  if (closedWorld() != nullptr) return callByGuess(resolved, arguments);
  if (speculates() && instruction_->call->method == &resolved) return callByProfile(resolved, arguments);
  callThroughTable(resolved, arguments);
}

Method* Parser::findOnlyTarget(Method& resolved, const Facts& receiver) {
  Class* type = receiver.type;
  if (type == nullptr || type->is(vm::kInterface) || !type->isSubtypeOf(*resolved.holder)) type = resolved.holder;
  Class* interface = instruction_->call->receiverInterface;
  if (type->is(vm::kInterface) || (interface != nullptr && !type->isSubtypeOf(*interface))) return nullptr;
  Method* target = vm::selectMethod(*type->hub, resolved);
  if ((receiver.isExact && type == receiver.type) || target->is(vm::kFinal)) return target;
  // Overriding is tracked only between the methods of classes.
  if (target->holder->is(vm::kInterface) || target->is(vm::kAbstract) || target->isOverridden ||
      target->kind != MethodKind::Ordinary || !speculates()) {
    return nullptr;
  }
  graph_.dependencies.push_back({target, /*notOverridden=*/true});
  return target;
}

void Parser::callByProfile(Method& resolved, const Arguments& arguments) {
  vm::CallLink profile = *instruction_->call;
  double remaining = profile.otherReceiverCount;
  std::vector<std::pair<double, Class*>> receivers;
  for (size_t row = 0; row < profile.receiverCounts.size() && profile.receiverCounts[row] != 0; row++) {
    Class* type = vm::Hub::at(profile.receiverClassWords[row]).type;
    remaining += profile.receiverCounts[row];
    if (profile.receiverInterface == nullptr || type->isSubtypeOf(*profile.receiverInterface)) {
      receivers.emplace_back(profile.receiverCounts[row], type);
    }
  }
  if (remaining == 0 && !expectsException()) return trap(TrapReason::Unreached);
  bool isComplete = profile.otherReceiverCount == 0 && !instruction_->has(vm::kSpeculationFailed);
  if (!isComplete)
    std::erase_if(receivers, [&](const auto& receiver) { return receiver.first < remaining * kDominantShare; });
  std::ranges::sort(receivers, std::greater{});
  callByClass(resolved, arguments, receivers, remaining, isComplete);
}

void Parser::callByGuess(Method& resolved, const Arguments& arguments) {
  std::vector<std::pair<double, Class*>> receivers;
  for (Class* type : closedWorld()->guessClasses(arguments[0], *resolved.holder)) receivers.emplace_back(1, type);
  callByClass(resolved, arguments, receivers, static_cast<double>(receivers.size()), /*isComplete=*/true);
}

void Parser::callByClass(Method& resolved, const Arguments& arguments,
                         const std::vector<std::pair<double, Class*>>& receivers, double remaining, bool isComplete) {
  Node* classWord = out().emit(Op::ClassWord, Type::Int, {arguments[0]});
  std::vector<Path> returned;
  for (auto [runs, type] : receivers) {
    Node* matches = out().equal(classWord, graph_.symbol(HubSymbol{type}));
    bool isLast = isComplete && type == receivers.back().second;
    Node* check = isLast ? speculate(matches, TrapReason::Unreached) : nullptr;
    Path other = isLast ? Path() : split(matches, runs / (remaining + 1));
    remaining -= runs;
    if (path_.block != nullptr) {
      size_t row = instruction_->call->receiverClassWords[0] == type->hub->classWord() ? 0 : 1;
      if (!isComplete || receivers.size() > 1) tally(instruction_->call->receiverCounts[row]);
      Arguments exact = arguments;
      exact[0] = refine(arguments[0], check, Facts::exactly(*type));
      callDirect(*vm::selectMethod(*type->hub, resolved), exact);
    }
    if (path_.block != nullptr) returned.push_back(takePath());
    path_ = std::move(other);
    if (path_.block == nullptr) break;
  }
  if (path_.block != nullptr) {
    tally(instruction_->call->otherReceiverCount);
    callThroughTable(resolved, arguments);
    returned.push_back(takePath());
  }
  path_ = merge(std::move(returned));
}

void Parser::callThroughTable(Method& resolved, const Arguments& arguments) {
  Class* interface = instruction_->call->receiverInterface;
  if (interface == nullptr && resolved.holder->is(vm::kInterface)) interface = resolved.holder;
  Node* receiver = interface != nullptr ? requireInterface(arguments[0], *interface) : arguments[0];
  // Pinned: the class word may be shared with a place where the receiver's class has no such entry.
  Node* classWord = out().pi(out().emit(Op::ClassWord, Type::Int, {receiver}), nullptr, {});
  Node* target = out().emit(Op::SelectMethod, Type::Long, {classWord}, MethodSymbol{&resolved});
  emitCall(target, arguments, resolved.descriptor());
}

void Parser::callLinker(Method& linker, Arguments arguments) {
  bool isBasic = linker.kind == MethodKind::InvokeBasic;
  Node* selector = isBasic ? arguments[0] : arguments.back();
  if (target_.countsExactly || (selector->op != Op::ObjectConstant && linker.kind >= MethodKind::LinkToVirtual)) {
    return emitCall(graph_.symbol(MethodSymbol{&linker}), std::move(arguments), linker.descriptor());
  }
  if (!isBasic) arguments.pop_back();
  auto follow = [&](Node* object, vm::KnownField& known) {
    const vm::Field& field = known.get();
    Node* constant = object->op == Op::ObjectConstant ? readConstant(object, field.offset, field.type, 0) : nullptr;
    if (constant != nullptr) return constant;
    MemoryAccess access{.type = field.type, .isPinned = true, .offset = field.offset, .alias = aliasOf(field)};
    return load(object, graph_.longConstant(0), access);
  };
  // A handle's form may be replaced, but only by one that does the same.
  Node* memberName =
      isBasic ? follow(follow(selector, vm::known::methodHandleForm), vm::known::lambdaFormEntry) : selector;
  Node* id = follow(memberName, vm::known::memberNameTarget);
  if (linker.kind >= MethodKind::LinkToSpecial) arguments[0] = nonNull(arguments[0]);
  if (!id->isConstant()) {
    Node* offset =
        out().binary(Op::Multiply, out().emit(Op::ZeroExtend, Type::Long, {id}), graph_.longConstant(sizeof(Method*)));
    Node* target =
        out().emit(Op::LoadRaw, Type::Long, {out().binary(Op::Add, graph_.symbol(MethodTableSymbol{}), offset)});
    return emitCall(target, std::move(arguments), linker.descriptor());
  }
  // The handle has checked the types, which the adapters then treat as Object.
  for (Node*& argument : arguments) {
    if (argument->type == Type::Reference) argument = out().pi(argument, nullptr, argument->facts);
  }
  Method& target = Method::byId(id->immediate);
  // A form that has been replaced may be unloaded.
  if (target.holder->isHidden) graph_.dependencies.push_back({&target, /*notOverridden=*/false});
  bool isSelected = linker.kind >= MethodKind::LinkToVirtual && target.dispatchIndex != Method::kNotDispatched;
  if (isSelected) {
    callSelected(target, std::move(arguments));
  } else {
    callDirect(target, arguments);
  }
}

// At a call of Object's constructor, which has something to do only for an object with a finalizer.
bool Parser::ruleOutFinalizer(const Facts& receiver) {
  if (receiver.isExact) return !receiver.type->hasFinalizer;
  if (!method_.isConstructor() || method_.isOverridden) return false;
  graph_.dependencies.push_back({&method_, /*notOverridden=*/true});
  return true;
}

void Parser::callDirect(Method& target, const Arguments& arguments) {
  if (target.isLinker()) return callLinker(target, arguments);
  if (closedWorld() != nullptr) {
    if (Intrinsics(*this, target, arguments).expand() || inlineInClosedWorld(target, arguments)) return;
  } else if (target.dispatcher == nullptr && (!target.isObjectConstructor() || ruleOutFinalizer(arguments[0]->facts))) {
    const BlockMap* map = nullptr;
    if (Intrinsics(*this, target, arguments).expand() || (map = mapIfWorthInlining(target)) != nullptr) {
      graph_.dependencies.push_back({&target, /*notOverridden=*/false});
      if (map != nullptr) inlineCall(target, *map, arguments);
      return;
    }
  }
  emitCall(graph_.symbol(MethodSymbol{&target}), arguments, target.descriptor());
}

void Parser::emitCall(Node* method, Arguments arguments, std::string_view descriptor) {
  std::string_view result = vm::returnDescriptor(descriptor);
  flushCounts();
  arguments.insert(arguments.begin(), method);
  Node* call = out().emit(Op::Call, typeOf(vm::basicTypeOf(result)), std::move(arguments));
  call->facts = factsOf(result, method->isSymbol() ? *method->method().holder : *method_.holder);
  finishCall(call, vm::basicTypeOf(result));
  if (call->type != Type::Void) push(call);
}

Node* Parser::emitRuntimeCall(const void* function, Type type, Arguments arguments) {
  forgetMemory();
  return out().emit(Op::RuntimeCall, type, std::move(arguments), FunctionSymbol{function});
}

bool Parser::isNestedTooDeeply(const Method& target, bool isForced) const {
  int depth = 0;
  int recursion = 0;
  for (const Parser* parser = this; parser != nullptr; parser = parser->caller_) {
    if (!parser->method_.isHidden() && !parser->method_.has(vm::kForceInline)) depth++;
    if (&parser->method_ == &target) recursion++;
  }
  if (isForced) return recursion > kMaxDepth;
  return depth > kMaxDepth || recursion > kMaxRecursion;
}

// The larger the callee, the hotter its call must be, and the smaller the graph so far.
bool Parser::paysToInline(const Method& target, bool isForced) const {
  size_t size = target.code().bytecode.size();
  uint32_t nodes = graph_.nodeCount();
  if (isForced || size <= kTrivialSize) return nodes < kNodeBudgetForForced;
  if (isQuick() && (size > kSmallSize || nodes > kNodeBudgetForQuick)) return false;
  if (hasLargeOptimizedCode(target)) return false;
  // Guards are added later, and each has a slow path with a frame state.
  if (target_.hasGuards) nodes *= kGrowthByGuards;
  double frequency = path_.block->frequency;
  if (size <= kSmallSize) return frequency >= kColdFrequency && nodes < kNodeBudgetForSmall;
  return size <= kLargeSize && frequency >= kHotFrequency && nodes < kNodeBudgetForLarge;
}

const BlockMap* Parser::mapIfWorthInlining(Method& target) {
  if (target.decoded == nullptr || target.native != nullptr || target.has(vm::kDontInline)) return nullptr;
  if (!speculates() && !isFullyLinked(target)) return nullptr;
  bool isForced = target.has(vm::kForceInline) || target.has(vm::kLambdaFormCompiled);
  if (!paysToInline(target, isForced) || isNestedTooDeeply(target, isForced)) return nullptr;
  const BlockMap* map = mapOf(target);
  // A loop counts its trips for the method that is being compiled, which quick code could not leave from a callee's.
  if (isQuick() && !isForced && map != nullptr && map->hasLoops()) return nullptr;
  return map;
}

const BlockMap* Parser::mapOf(Method& target) {
  auto [entry, isNew] = compilation_.blockMaps.try_emplace(&target);
  if (isNew) entry->second = BlockMap::build(target, 0);
  return entry->second.get();
}

bool Parser::inlineInClosedWorld(Method& target, const Arguments& arguments) {
  bool isForced = target.has(vm::kForceInline) || target.has(vm::kLambdaFormCompiled);
  if (graph_.nodeCount() > kNodeBudgetForHardware || isNestedTooDeeply(target, isForced)) return false;
  Method* body = closedWorld()->bodyFor(target, arguments);
  const BlockMap* map = body != nullptr ? mapOf(*body) : nullptr;
  if (map != nullptr) inlineCall(*body, *map, arguments);
  return map != nullptr;
}

void Parser::inlineCall(Method& target, const BlockMap& map, const Arguments& arguments) {
  Parser callee(compilation_, target, map, this, stateAfter());
  std::vector<Node*> locals = path_.locals;
  std::vector<Node*> stack = path_.stack;
  callee.path_ = takePath();
  uint32_t firstNode = graph_.nodeCount();
  callee.enterMethod(arguments);
  callee.parseBlocks();
  graph_.inlinings.push_back({&target, firstNode, graph_.nodeCount()});

  auto resume = [&](std::vector<Path>& exits) {
    path_ = merge(std::move(exits));
    Node* value = path_.block != nullptr ? path_.stack[0] : nullptr;
    path_.locals = locals;
    path_.stack = stack;
    return value;
  };
  if (Node* exception = resume(callee.throws_)) throwException(exception);
  if (Node* result = resume(callee.returns_)) push(result);
}

}  // namespace ferry::jit
