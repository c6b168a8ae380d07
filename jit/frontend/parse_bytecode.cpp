// From each opcode to the code that parses it, and the opcodes that touch only the frame.
#include "jit/frontend/parser.h"
#include "jit/runtime/runtime_calls.h"
#include "vm/bytecode/numeric_constant.h"
#include "vm/calls/calls.h"

namespace ferry::jit {
namespace {

using vm::Opcode;

// In the order in which the JVMS numbers the typed forms of an instruction.
constexpr BasicType kTypedForms[] = {BasicType::Int,       BasicType::Long, BasicType::Float, BasicType::Double,
                                     BasicType::Reference, BasicType::Byte, BasicType::Char,  BasicType::Short};

constexpr int distance(Opcode from, Opcode to) { return static_cast<int>(to) - static_cast<int>(from); }

bool isWide(Type type) { return type == Type::Long || type == Type::Double; }

Op binaryOperation(Opcode opcode) {
  constexpr Op kOnAllTypes[] = {Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder};
  constexpr Op kOnIntegers[] = {Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightUnsigned, Op::And, Op::Or, Op::Xor};
  return opcode < Opcode::ishl ? kOnAllTypes[distance(Opcode::iadd, opcode) / 4]
                               : kOnIntegers[distance(Opcode::ishl, opcode) / 2];
}

}  // namespace

void Parser::push(Node* value) {
  path_.stack.push_back(value);
  if (isWide(value->type)) path_.stack.push_back(nullptr);
}

Node* Parser::pop(Type type) {
  if (isWide(type)) path_.stack.pop_back();
  Node* value = path_.stack.back();
  path_.stack.pop_back();
  return value;
}

// Copies the top slots to below the `skipped` ones under them.
void Parser::shuffleStack(size_t copied, size_t skipped) {
  std::vector<Node*>& stack = path_.stack;
  std::vector<Node*> top(stack.end() - static_cast<ptrdiff_t>(copied), stack.end());
  stack.insert(stack.end() - static_cast<ptrdiff_t>(copied + skipped), top.begin(), top.end());
}

void Parser::parseInstruction() {
  if (auto constant = vm::numericConstantOf(method_.holder->pool(), bytecode_)) {
    return push(graph_.constant(typeOf(constant->type), static_cast<int64_t>(constant->bits)));
  }
  Opcode opcode = bytecode_.opcode;
  auto local = [&]() -> Node*& { return path_.locals[bytecode_.operand]; };
  switch (opcode) {
    case Opcode::nop: return;
    case Opcode::iload... Opcode::aload: return push(local());
    case Opcode::istore... Opcode::astore:
      local() = pop(typeOf(kTypedForms[distance(Opcode::istore, opcode)]));
      if (isWide(local()->type)) path_.locals[bytecode_.operand + 1] = nullptr;
      if (closedWorld() != nullptr) closedWorld()->noteLocal(local(), method_, bytecode_.operand, bytecode_.nextBci);
      return;
    case Opcode::iinc: local() = out().binary(Op::Add, local(), graph_.intConstant(bytecode_.operand2)); return;
    case Opcode::pop:
    case Opcode::pop2: return path_.stack.resize(path_.stack.size() - 1 - distance(Opcode::pop, opcode));
    case Opcode::dup... Opcode::dup2_x2:
      return shuffleStack(1 + distance(Opcode::dup, opcode) / 3, distance(Opcode::dup, opcode) % 3);
    case Opcode::swap: return std::swap(path_.stack.end()[-1], path_.stack.end()[-2]);
    case Opcode::iadd... Opcode::lxor:
    case Opcode::i2l... Opcode::dcmpg: return parseArithmetic();
    case Opcode::ifeq... Opcode::if_acmpne:
    case Opcode::ifnull:
    case Opcode::ifnonnull: return parseBranch();
    case Opcode::goto_: return goTo(bytecode_.operand);
    case Opcode::tableswitch:
    case Opcode::lookupswitch: return parseSwitch();
    case Opcode::ireturn... Opcode::return_: return parseReturn();
    case Opcode::athrow:
      if (!expectsException()) return trap(TrapReason::Exception);
      return throwException(nonNull(pop(Type::Reference)));
    case Opcode::iaload... Opcode::saload: return parseElementLoad(kTypedForms[distance(Opcode::iaload, opcode)]);
    case Opcode::iastore... Opcode::sastore: return parseElementStore(kTypedForms[distance(Opcode::iastore, opcode)]);
    case Opcode::arraylength: {
      Node* array = nonNull(pop(Type::Reference));
      return push(out().emit(Op::ArrayLength, Type::Int, {array}));
    }
    case Opcode::monitorenter:
    case Opcode::monitorexit: return parseMonitor();
    default: return parseLinked();
  }
}

void Parser::parseLinked() {
  Opcode opcode = bytecode_.opcode;
  if (closedWorld() != nullptr) closedWorld()->link(method_, *instruction_);
  if (std::atomic_ref(instruction_->link).load() == nullptr) {
    bool linksAtRunTime = opcode == Opcode::invokedynamic && !speculates() && closedWorld() == nullptr;
    return linksAtRunTime ? parseUnlinkedDynamicCall() : trap(TrapReason::Unreached);
  }
  switch (opcode) {
    case Opcode::ldc: return parseConstant();
    case Opcode::getstatic... Opcode::putfield: return parseFieldAccess();
    case Opcode::invokevirtual... Opcode::invokedynamic: return parseInvoke();
    case Opcode::new_: return parseNew();
    case Opcode::newarray:
    case Opcode::anewarray: return parseNewArray();
    case Opcode::multianewarray: return parseNewMultiArray();
    case Opcode::checkcast: return parseCheckCast();
    case Opcode::instanceof:
      return push(out().convert(out().instanceOf(pop(Type::Reference), *instruction_->type, false), Type::Int));
    default: fatal("the parser has no case for an opcode");
  }
}

void Parser::parseConstant() {
  vm::Handle object(instruction_->root);
  std::string_view descriptor = method_.holder->pool().valueDescriptor(static_cast<uint16_t>(bytecode_.operand));
  if (vm::basicTypeOf(descriptor) == BasicType::Reference) return push(graph_.objectConstant(object, true));
  count(&gc::Counts::reads);
  vm::Unboxed constant = vm::unbox(compilation_.thread, object);
  push(graph_.constant(typeOf(constant.type), constant.value.l));
}

// The types come from the table of opcodes.
void Parser::parseArithmetic() {
  Opcode opcode = bytecode_.opcode;
  const vm::OpcodeInfo& info = vm::opcodeInfo(opcode);
  Type result = typeOf(vm::basicTypeOf(info.pushes));
  Node* right = pop(typeOf(static_cast<BasicType>(info.pops.back())));
  if (opcode >= Opcode::i2b && opcode <= Opcode::i2s) {
    return push(out().narrow(right, kTypedForms[distance(Opcode::i2b, opcode) + 5]));
  }
  if (info.pops.size() == 1) return push(out().emit(opcode < Opcode::i2l ? Op::Negate : Op::Convert, result, {right}));
  Node* left = pop(typeOf(vm::basicTypeOf(info.pops)));
  if (opcode >= Opcode::lcmp) {
    int ifUnordered = opcode == Opcode::fcmpg || opcode == Opcode::dcmpg ? 1 : -1;
    return push(out().emit(Op::ThreeWay, Type::Int, {left, right}, opcode == Opcode::lcmp ? 0 : ifUnordered));
  }
  Op op = binaryOperation(opcode);
  if (op == Op::Remainder && (result == Type::Float || result == Type::Double) && closedWorld() != nullptr) {
    return callDirect(closedWorld()->remainderOf(result), {left, right});
  }
  if ((op == Op::Divide || op == Op::Remainder) && (result == Type::Int || result == Type::Long)) {
    Node* isNotZero = out().negation(out().equal(right, graph_.constant(result, 0)));
    if (!isNotZero->isConstant(1)) {
      Node* check = require(isNotZero, functionAddress(runtime::throwDivisionByZero));
      right = out().pi(right, check, {});
    }
  }
  push(out().binary(op, left, right));
}

}  // namespace ferry::jit
