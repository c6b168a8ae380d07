// Makes values. It folds those whose result is known, and gives equal computations one value.
#pragma once

#include <tuple>

#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

class Builder {
 public:
  explicit Builder(Dataflow& dataflow) : dataflow(dataflow) {}

  // For what depends on its inputs alone.
  Value* pure(Kind kind, unsigned bits, std::vector<Value*> inputs, uint64_t immediate = 0, Memory* memory = nullptr);
  // For what has a place of its own. It is in no list yet.
  Value* pinned(Kind kind, unsigned bits, std::vector<Value*> inputs, Loop& loop, size_t position);

  Value* constant(unsigned bits, uint64_t value) { return pure(Kind::Constant, bits, {}, value & maskOf(bits)); }
  Value* truth(bool holds) { return constant(1, holds ? 1 : 0); }
  Value* binary(Kind kind, Value* left, Value* right) { return pure(kind, left->bits, {left, right}); }
  Value* binary(Kind kind, Value* left, uint64_t right) { return binary(kind, left, constant(left->bits, right)); }
  Value* compare(Kind kind, Value* left, Value* right) { return pure(kind, 1, {left, right}); }
  Value* isZero(Value* value) { return compare(Kind::Equal, value, constant(value->bits, 0)); }
  Value* negation(Value* value) { return pure(Kind::Not, value->bits, {value}); }
  Value* both(Value* left, Value* right) { return binary(Kind::And, left, right); }
  Value* either(Value* left, Value* right) { return binary(Kind::Or, left, right); }
  Value* select(Value* condition, Value* ifTrue, Value* ifFalse) {
    return pure(Kind::Select, ifTrue->bits, {condition, ifTrue, ifFalse});
  }
  Value* slice(Value* value, unsigned bits, unsigned lowest = 0) { return pure(Kind::Slice, bits, {value}, lowest); }
  // Extends the sign, or cuts.
  Value* resize(Value* value, unsigned bits) {
    return bits > value->bits ? pure(Kind::SignExtend, bits, {value}) : slice(value, bits);
  }
  Value* unit(UnitKind kind, unsigned bits, std::vector<Value*> operands) {
    return pure(Kind::Unit, bits, std::move(operands), static_cast<uint64_t>(kind));
  }
  // Whether the object is there, and has the cell.
  Value* isAccessible(const Memory& memory, Value* object, Value* index, Value* length);

  // Its next value is still to be added.
  Value* phi(Loop& loop, Value* initial);
  // The value as `where` sees it: through an Output for each loop that it must leave.
  Value* seenFrom(const Loop& where, Value* value);

  Dataflow& dataflow;
  SourceLine line;  // Of the values that are made from now on.

 private:
  Value* add(Value value);
  Value* fold(const Value& value);
  Value* foldLogic(const Value& value);
  Value* foldSelect(Value* condition, Value* ifTrue, Value* ifFalse);

  std::map<std::tuple<Kind, unsigned, std::vector<Value*>, uint64_t, Memory*>, Value*> known_;
};

}  // namespace ferry::jit::rtl
