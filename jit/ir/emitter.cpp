#include "jit/ir/emitter.h"

#include <algorithm>

#include "vm/bytecode/arithmetic.h"
#include "vm/heap/heap_access.h"

namespace ferry::jit {
namespace {

namespace java = vm::arithmetic;

bool isIntegral(Type type) { return type == Type::Int || type == Type::Long || type == Type::Condition; }

template <typename T>
std::optional<int64_t> evaluate(Op op, T left, T right) {
  switch (op) {
    case Op::Add: return java::add(left, right);
    case Op::Subtract: return java::subtract(left, right);
    case Op::Multiply: return java::multiply(left, right);
    case Op::Divide: return right != 0 ? std::optional<int64_t>(java::divide(left, right)) : std::nullopt;
    case Op::Remainder: return right != 0 ? std::optional<int64_t>(java::remainder(left, right)) : std::nullopt;
    case Op::And: return left & right;
    case Op::Or: return left | right;
    case Op::Xor: return left ^ right;
    case Op::ShiftLeft: return java::shiftLeft(left, static_cast<int32_t>(right));
    case Op::ShiftRight: return java::shiftRight(left, static_cast<int32_t>(right));
    case Op::ShiftRightUnsigned: return java::shiftRightUnsigned(left, static_cast<int32_t>(right));
    case Op::ThreeWay: return java::compare(left, right);
    case Op::Equal: return left == right;
    case Op::Less: return left < right;
    case Op::Below: return static_cast<java::Unsigned<T>>(left) < static_cast<java::Unsigned<T>>(right);
    default: return std::nullopt;
  }
}

Node* foldIntegers(Graph& graph, const Node& node) {
  Node* left = withoutPi(node.inputs[0]);
  Node* right = withoutPi(node.inputs[1]);
  if (left->isConstant() && right->isConstant()) {
    std::optional<int64_t> value = left->type == Type::Long ? evaluate(node.op, left->immediate, right->immediate)
                                                            : evaluate(node.op, static_cast<int32_t>(left->immediate),
                                                                       static_cast<int32_t>(right->immediate));
    return value ? graph.constant(node.type, *value) : nullptr;
  }
  if (node.op == Op::Equal && left->isSymbol() && right->isSymbol()) {
    return graph.constant(Type::Condition, left == right ? 1 : 0);
  }
  if (node.type == Type::Condition && (node.op == Op::And || node.op == Op::Or)) {
    if (right->isConstant()) std::swap(left, right);
    if (!left->isConstant()) return nullptr;
    return left->isConstant(node.op == Op::And ? 1 : 0) ? right : left;
  }
  switch (node.op) {
    case Op::Add:
    case Op::Or:
    case Op::Xor:
      if (left->isConstant(0)) return right;
      [[fallthrough]];
    case Op::Subtract:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightUnsigned: return right->isConstant(0) ? left : nullptr;
    case Op::Multiply:
      if (left->isConstant(0) || right->isConstant(0)) return graph.constant(node.type, 0);
      [[fallthrough]];
    case Op::Divide: return right->isConstant(1) ? left : nullptr;
    case Op::Equal: return left == right ? graph.constant(Type::Condition, 1) : nullptr;
    case Op::Less:
      return left == right || (left->op == Op::ArrayLength && right->isConstant(0)) ? graph.constant(Type::Condition, 0)
                                                                                    : nullptr;
    default: return nullptr;
  }
}

// A Pi may have been made before it was known which object it stands for.
const Facts& bestFacts(Node* value) {
  Node* bare = withoutPi(value);
  return bare->isAllocation() || bare->op == Op::Box || bare->op == Op::ObjectConstant ? bare->facts : value->facts;
}

// Is it sure not to be the object that `allocation` makes?
bool isOtherThan(const Node* other, const Node* allocation) {
  return allocation->isAllocation() &&
         (other->isAllocation() || other->op == Op::ObjectConstant || other->op == Op::Parameter);
}

bool foldsAway(const Node& pi, const Node* bare) {
  if (bare->op == Op::ObjectConstant) return pi.facts.type == nullptr || bare->facts.type->isSubtypeOf(*pi.facts.type);
  if (bare->isSymbol()) return true;
  return bare->isConstant() && pi.type == Type::Int && bare->immediate != 0;
}

std::optional<bool> areSameObject(Node* left, Node* right) {
  auto isNull = [](Node* node) { return withoutPi(node)->isConstant(); };
  if (withoutPi(left) == withoutPi(right)) return true;
  if ((isNull(left) && bestFacts(right).isNonNull) || (isNull(right) && bestFacts(left).isNonNull)) return false;
  if (isOtherThan(withoutPi(left), withoutPi(right)) || isOtherThan(withoutPi(right), withoutPi(left))) return false;
  if (withoutPi(left)->op == Op::ObjectConstant && withoutPi(right)->op == Op::ObjectConstant) return false;
  return std::nullopt;
}

// Only classes are trusted: the verifier lets any object pass as an interface.
std::optional<bool> isInstance(Node* object, const Class& type, bool resultForNull) {
  const Facts& facts = bestFacts(object);
  if (withoutPi(object)->isConstant()) return resultForNull;
  bool isSubtype = type.super == nullptr || (facts.type != nullptr && facts.type->isSubtypeOf(type));
  if (!isSubtype && !facts.isExact) return std::nullopt;
  if (facts.isNonNull || isSubtype == resultForNull) return isSubtype;
  return std::nullopt;
}

bool canAlwaysStore(Node* array, Node* value) {
  if (withoutPi(value)->isConstant()) return true;
  Node* source = withoutPi(value);
  if (source->op == Op::Load && source->access.alias == aliasOfElements(BasicType::Reference) &&
      withoutPi(source->object()) == withoutPi(array)) {
    return true;
  }
  const Facts& facts = bestFacts(array);
  return facts.isExact && facts.type->isArray() && isInstance(value, *facts.type->component, true) == true;
}

}  // namespace

Node* fold(Graph& graph, const Node& node) {
  if (node.inputs.empty()) return nullptr;
  Node* first = current(node.inputs[0]);
  Node* bare = withoutPi(first);
  auto condition = [&](std::optional<bool> known) {
    return known ? graph.constant(Type::Condition, *known ? 1 : 0) : nullptr;
  };
  switch (node.op) {
    case Op::Pi: return foldsAway(node, bare) ? bare : nullptr;
    case Op::Not:
      if (bare->isConstant()) return condition(bare->immediate == 0);
      return bare->op == Op::Not ? current(bare->inputs[0]) : nullptr;
    case Op::Negate:
      return bare->isConstant() && isIntegral(node.type)
                 ? graph.constant(node.type, java::subtract<int64_t>(0, bare->immediate))
                 : nullptr;
    case Op::Convert:
      return bare->isConstant() && isIntegral(bare->type) && isIntegral(node.type)
                 ? graph.constant(node.type, bare->immediate)
                 : nullptr;
    case Op::ZeroExtend:
      return bare->isConstant() ? graph.longConstant(static_cast<uint32_t>(bare->immediate)) : nullptr;
    case Op::Narrow: {
      auto type = static_cast<BasicType>(node.immediate);
      if (bare->isConstant()) return graph.intConstant(java::narrow(static_cast<int32_t>(bare->immediate), type));
      bool isNarrow = bare->op == Op::Convert && bare->inputs[0]->type == Type::Condition;
      return isNarrow || (bare->op == Op::Load && bare->access.type == type) ? first : nullptr;
    }
    case Op::Select: return bare->isConstant() ? current(node.inputs[bare->immediate != 0 ? 1 : 2]) : nullptr;
    case Op::ClassWord:
      // A statics object passes for an Object, but has a hub of its own.
      return bestFacts(first).isExact && bestFacts(first).type->super != nullptr
                 ? graph.symbol(HubSymbol{bestFacts(first).type})
                 : nullptr;
    case Op::Mirror:
      return bare->isSymbol() ? graph.objectConstant(std::get<HubSymbol>(bare->symbol).type->mirror(), true) : nullptr;
    case Op::ArrayLength:
      if (bare->op == Op::ObjectConstant && bare->facts.type->isArray())
        return graph.intConstant(vm::heap::length(bare->constantObject()));
      return bare->op == Op::NewArray ? current(bare->inputs[0]) : nullptr;
    case Op::InstanceOf: return condition(isInstance(first, *node.subject, node.immediate != 0));
    case Op::CanStore: return canAlwaysStore(first, current(node.inputs[1])) ? condition(true) : nullptr;
    case Op::Math:
    case Op::PureCall: return nullptr;
    default: break;
  }
  if (node.op == Op::Equal && first->type == Type::Reference)
    return condition(areSameObject(first, current(node.inputs[1])));
  return node.inputs.size() == 2 && isIntegral(first->type) ? foldIntegers(graph, node) : nullptr;
}

Node* Emitter::append(Node* node) {
  if (Node* folded = node->effect() == Effect::Pure || node->op == Op::Pi ? fold(graph, *node) : nullptr) return folded;
  node->block = block;
  return block->nodes.emplace_back(node);
}

Node* Emitter::emit(Op op, Type type, std::vector<Node*> inputs, int64_t immediate) {
  return append(graph.newNode(op, type, std::move(inputs), immediate));
}

Node* Emitter::emit(Op op, Type type, std::vector<Node*> inputs, Symbol symbol) {
  Node* node = graph.newNode(op, type, std::move(inputs));
  node->symbol = symbol;
  return append(node);
}

Node* Emitter::narrow(Node* value, BasicType type) {
  return vm::stackType(type) == type ? value : emit(Op::Narrow, Type::Int, {value}, static_cast<int64_t>(type));
}

Node* Emitter::equal(Node* left, Node* right) {
  if (left->isConstant() || left->isSymbol()) std::swap(left, right);
  if (right->isConstant(0) && left->op == Op::ThreeWay) return equal(left->inputs[0], left->inputs[1]);
  if (right->isConstant(0) && left->op == Op::Convert && left->inputs[0]->type == Type::Condition) {
    return negation(left->inputs[0]);
  }
  // Two objects have the same mirror if they have the same class.
  if (left->op == Op::Mirror && right->op == Op::Mirror) return equal(left->inputs[0], right->inputs[0]);
  return emit(Op::Equal, Type::Condition, {left, right});
}

Node* Emitter::less(Node* left, Node* right) {
  bool isNegative = left->op == Op::ThreeWay && right->isConstant(0);
  if (!isNegative && !(right->op == Op::ThreeWay && left->isConstant(0))) {
    return emit(Op::Less, Type::Condition, {left, right});
  }
  Node* threeWay = isNegative ? left : right;
  Node* smaller = threeWay->inputs[isNegative ? 0 : 1];
  Node* larger = threeWay->inputs[isNegative ? 1 : 0];
  bool holdsIfUnordered = threeWay->immediate == (isNegative ? -1 : 1);
  return holdsIfUnordered ? negation(emit(Op::LessOrEqual, Type::Condition, {larger, smaller})) : less(smaller, larger);
}

Node* Emitter::instanceOf(Node* object, Class& type, bool resultForNull) {
  Node* node =
      graph.newNode(Op::InstanceOf, Type::Condition, {object}, resultForNull && !object->facts.isNonNull ? 1 : 0);
  node->subject = &type;
  return append(node);
}

Node* Emitter::pi(Node* value, Node* check, Facts facts) {
  Node* node = graph.newNode(Op::Pi, value->type, {value});
  if (check != nullptr) node->inputs.push_back(check);
  node->facts = facts;
  return append(node);
}

Node* Emitter::check(Node* condition, FrameState* state, TrapReason reason) {
  if (condition->isConstant(1)) return nullptr;
  Node* node = emit(Op::Check, Type::Void, {condition});
  node->state = state;
  node->trapReason = reason;
  return node;
}

Node* Emitter::terminate(Op op, std::vector<Node*> inputs) {
  block->terminator = graph.newNode(op, Type::Void, std::move(inputs));
  block->terminator->block = block;
  return block->terminator;
}

void Emitter::jump(Block* target) {
  terminate(Op::Jump);
  block->successors = {target};
  target->predecessors.push_back(block);
}

Block* Emitter::addSuccessor(double frequency) {
  Block* successor = block->successors.emplace_back(graph.newBlock(frequency));
  successor->predecessors = {block};
  return successor;
}

}  // namespace ferry::jit
