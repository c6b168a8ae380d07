#include "jit/rtl/dataflow/builder.h"

#include <algorithm>
#include <bit>
#include <optional>

namespace ferry::jit::rtl {
namespace {

bool isCommutative(Kind kind) {
  return kind == Kind::Add || kind == Kind::Multiply || kind == Kind::And || kind == Kind::Or || kind == Kind::Xor ||
         kind == Kind::Equal || kind == Kind::Min || kind == Kind::Max;
}

// All inputs are constants.
std::optional<uint64_t> evaluate(const Value& value) {
  const Value& left = *value.inputs.front();
  const Value& right = *value.inputs.back();
  switch (value.kind) {
    case Kind::Add: return left.immediate + right.immediate;
    case Kind::Subtract: return left.immediate - right.immediate;
    case Kind::Multiply: return left.immediate * right.immediate;
    case Kind::And: return left.immediate & right.immediate;
    case Kind::Or: return left.immediate | right.immediate;
    case Kind::Xor: return left.immediate ^ right.immediate;
    case Kind::Not: return ~left.immediate;
    case Kind::ShiftLeft: return left.immediate << right.immediate;
    case Kind::ShiftRight: return left.signedConstant() >> right.immediate;
    case Kind::ShiftRightUnsigned: return left.immediate >> right.immediate;
    case Kind::Min: return std::min(left.signedConstant(), right.signedConstant());
    case Kind::Max: return std::max(left.signedConstant(), right.signedConstant());
    case Kind::Equal: return left.immediate == right.immediate;
    case Kind::Less: return left.signedConstant() < right.signedConstant();
    case Kind::Below: return left.immediate < right.immediate;
    case Kind::SignExtend: return left.signedConstant();
    case Kind::Slice: return left.immediate >> value.immediate;
    default: return std::nullopt;
  }
}

uint64_t findPossibleOnes(const Value& value) {
  if (value.inputs.empty()) return value.isConstant() ? value.immediate : ~uint64_t{0};
  uint64_t left = value.inputs.front()->possibleOnes;
  uint64_t right = value.inputs.back()->possibleOnes;
  const Value& count = *value.inputs.back();
  bool isNonNegative = left >> (value.inputs.front()->bits - 1) == 0;
  auto upTo = [](uint64_t ones, int more = 0) { return maskOf(std::bit_width(ones) + more); };
  switch (value.kind) {
    case Kind::And: return left & right;
    case Kind::Or:
    case Kind::Xor: return left | right;
    case Kind::Min:
    case Kind::Max: return left | right;
    case Kind::Select: return value.inputs[1]->possibleOnes | right;
    case Kind::Add: return upTo(left | right, 1);
    case Kind::Multiply: return upTo(left, static_cast<int>(std::bit_width(right)));
    case Kind::ShiftLeft: return count.isConstant() ? left << count.immediate : ~uint64_t{0};
    case Kind::ShiftRight:
      if (!isNonNegative) return ~uint64_t{0};
      [[fallthrough]];
    case Kind::ShiftRightUnsigned: return count.isConstant() ? left >> count.immediate : upTo(left);
    case Kind::Slice: return left >> value.immediate;
    case Kind::SignExtend: return isNonNegative ? left : ~uint64_t{0};
    default: return ~uint64_t{0};
  }
}

bool isNegationOf(const Value* left, const Value* right) {
  return (left->kind == Kind::Not && left->inputs[0] == right) ||
         (right->kind == Kind::Not && right->inputs[0] == left);
}

}  // namespace

Value* Builder::add(Value value) {
  value.id = static_cast<unsigned>(dataflow.values.size());
  value.line = line;
  value.possibleOnes = findPossibleOnes(value) & maskOf(value.bits);
  return &dataflow.values.emplace_back(std::move(value));
}

Value* Builder::pure(Kind kind, unsigned bits, std::vector<Value*> inputs, uint64_t immediate, Memory* memory) {
  auto rank = [](const Value* input) { return std::pair(input->isConstant(), input->id); };
  if (isCommutative(kind)) std::ranges::sort(inputs, {}, rank);
  Value value{kind, bits, inputs, immediate, memory};
  if (Value* folded = inputs.empty() ? nullptr : fold(value)) return folded;
  Value*& known = known_[{kind, bits, std::move(inputs), immediate, memory}];
  if (known != nullptr) return known;
  value.loop = &dataflow.root();
  for (const Value* input : value.inputs) {
    if (!value.loop->contains(input)) continue;
    value.position = input->loop == value.loop ? std::max(value.position, input->position) : input->position;
    value.loop = input->loop;
  }
  return known = add(std::move(value));
}

Value* Builder::pinned(Kind kind, unsigned bits, std::vector<Value*> inputs, Loop& loop, size_t position) {
  Value* value = add({kind, bits, std::move(inputs)});
  value->loop = &loop;
  value->position = position;
  return value;
}

Value* Builder::phi(Loop& loop, Value* initial) {
  return loop.phis.emplace_back(pinned(Kind::Phi, initial->bits, {initial}, loop, 0));
}

Value* Builder::seenFrom(const Loop& where, Value* value) {
  while (!value->loop->contains(&where)) {
    Loop& left = *value->loop;
    Value*& output = left.outputs[value->id];
    if (output == nullptr) {
      output = pinned(Kind::Output, value->bits, {value}, *left.parent, left.indexInParent() + 1);
      output->name = value->name;
    }
    // A loop that is skipped leaves anything there.
    value = value->bits == kHandleBits ? select(left.enters, output, constant(kHandleBits, 0)) : output;
  }
  return value;
}

Value* Builder::isAccessible(const Memory& memory, Value* object, Value* index, Value* length) {
  Value* isThere = negation(isZero(object));
  return memory.isArray ? both(isThere, compare(Kind::Below, index, length)) : isThere;
}

Value* Builder::fold(const Value& value) {
  if (std::ranges::all_of(value.inputs, [](const Value* input) { return input->isConstant(); })) {
    if (std::optional<uint64_t> result = evaluate(value)) return constant(value.bits, *result);
  }
  if ((findPossibleOnes(value) & maskOf(value.bits)) == 0) return constant(value.bits, 0);
  Value* left = value.inputs.front();
  Value* right = value.inputs.back();
  switch (value.kind) {
    case Kind::Add:
      if (right->isConstant() && left->kind == Kind::Add && left->inputs[1]->isConstant()) {
        return binary(Kind::Add, left->inputs[0], left->inputs[1]->immediate + right->immediate);
      }
      [[fallthrough]];
    case Kind::ShiftLeft:
    case Kind::ShiftRight:
    case Kind::ShiftRightUnsigned: return right->isConstant(0) ? left : nullptr;
    case Kind::Subtract: return right->isConstant() ? binary(Kind::Add, left, -right->immediate) : nullptr;
    case Kind::Not: return left->kind == Kind::Not ? left->inputs[0] : nullptr;
    case Kind::And:
    case Kind::Or:
    case Kind::Xor: return foldLogic(value);
    case Kind::Equal:
      if (left->kind == Kind::Slice && left->inputs[0]->bits == 1 && right->isConstant(0)) {
        return negation(left->inputs[0]);
      }
      return left == right ? truth(true) : nullptr;
    case Kind::Below:
      if (right->isConstant() && left->possibleOnes < right->immediate) return truth(true);
      return left == right ? truth(false) : nullptr;
    case Kind::Less: return left == right ? truth(false) : nullptr;
    case Kind::Select: return foldSelect(left, value.inputs[1], right);
    case Kind::Slice: {
      if (value.immediate != 0) return nullptr;
      bool undoesWidening = (left->kind == Kind::SignExtend || (left->kind == Kind::Slice && left->immediate == 0)) &&
                            left->inputs[0]->bits == value.bits && left->bits > value.bits;
      if (undoesWidening) return left->inputs[0];
      return left->bits == value.bits ? left : nullptr;
    }
    default: return nullptr;
  }
}

Value* Builder::foldLogic(const Value& value) {
  Value* left = value.inputs[0];
  Value* right = value.inputs[1];
  if (value.kind == Kind::And) {
    bool keepsAll = right->isConstant() && (left->possibleOnes & ~right->immediate) == 0;
    if (left == right || keepsAll) return left;
    return isNegationOf(left, right) ? constant(value.bits, 0) : nullptr;
  }
  if (right->isConstant(0)) return left;
  if (value.kind == Kind::Xor) return right->isConstant(~uint64_t{0}) ? negation(left) : nullptr;
  if (right->isConstant(~uint64_t{0}) || isNegationOf(left, right)) return constant(value.bits, ~uint64_t{0});
  return left == right ? left : nullptr;
}

Value* Builder::foldSelect(Value* condition, Value* ifTrue, Value* ifFalse) {
  if (condition->isConstant()) return condition->isConstant(1) ? ifTrue : ifFalse;
  if (ifTrue == ifFalse) return ifTrue;
  if (condition->kind == Kind::Not) return select(condition->inputs[0], ifFalse, ifTrue);
  if (ifTrue->bits == 1) return either(both(condition, ifTrue), both(negation(condition), ifFalse));
  if (ifTrue->isConstant(1) && ifFalse->isConstant(0)) return slice(condition, ifTrue->bits);
  if (ifTrue->isConstant(0) && ifFalse->isConstant(1)) return slice(negation(condition), ifTrue->bits);
  if (condition->kind == Kind::Less) {
    if (condition->inputs == std::vector{ifTrue, ifFalse}) return binary(Kind::Min, ifTrue, ifFalse);
    if (condition->inputs == std::vector{ifFalse, ifTrue}) return binary(Kind::Max, ifTrue, ifFalse);
  }
  // `if (c) sum += x` becomes `sum += c ? x : 0`, which takes the multiplexer off the recurrence.
  for (bool addsIfTrue : {true, false}) {
    Value* sum = addsIfTrue ? ifTrue : ifFalse;
    Value* before = addsIfTrue ? ifFalse : ifTrue;
    if (sum->kind != Kind::Add || before->isConstant() || std::ranges::count(sum->inputs, before) == 0) continue;
    Value* term = sum->inputs[sum->inputs[0] == before ? 1 : 0];
    Value* adds = addsIfTrue ? condition : negation(condition);
    return binary(Kind::Add, before, select(adds, term, constant(term->bits, 0)));
  }
  return nullptr;
}

}  // namespace ferry::jit::rtl
