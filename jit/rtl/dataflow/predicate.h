// The condition under which a path is taken, as a list of conditions that all hold.
#pragma once

#include <span>

#include "jit/rtl/dataflow/builder.h"

namespace ferry::jit::rtl {

using Predicate = std::vector<Value*>;

Value* conjunction(Builder& out, std::span<Value* const> predicate);
// The reverse.
Predicate termsOf(Value* condition);
// Holds if any of them does.
Predicate disjunction(Builder& out, std::vector<Predicate> paths);
// The value of the one path that is taken. If none is, any of them.
Value* selectByPath(Builder& out, const std::vector<Predicate>& paths, const std::vector<Value*>& values);
// True only if the two conditions never hold together.
bool excludes(Value* left, Value* right);

}  // namespace ferry::jit::rtl
