#include "jit/rtl/dataflow/predicate.h"

#include <algorithm>

namespace ferry::jit::rtl {
namespace {

size_t commonPrefixOf(std::span<const Predicate> paths) {
  size_t length = paths.front().size();
  for (const Predicate& path : paths) {
    length = std::min<size_t>(length, std::ranges::mismatch(path, paths.front()).in1 - path.begin());
  }
  return length;
}

// Joins two paths that are the two sides of one branch.
bool joinSiblings(Builder& out, std::vector<Predicate>& paths) {
  for (const Predicate& path : paths) {
    if (path.empty()) continue;
    Predicate sibling = path;
    sibling.back() = out.negation(path.back());
    auto found = std::ranges::find(paths, sibling);
    if (found == paths.end()) continue;
    found->pop_back();
    paths.erase(paths.begin() + (&path - paths.data()));
    return true;
  }
  return false;
}

// As a tree, so that the paths through nested branches share their multiplexers.
Value* selectAmong(Builder& out, std::vector<Predicate> paths, std::vector<Value*> values) {
  if (paths.size() == 1) return values.front();
  size_t shared = commonPrefixOf(paths);
  for (Predicate& path : paths) path.erase(path.begin(), path.begin() + static_cast<ptrdiff_t>(shared));
  if (paths.front().empty()) return values.front();
  Value* condition = paths.front().front();
  Value* opposite = out.negation(condition);
  std::vector<Predicate> sides[2];
  std::vector<Value*> sideValues[2];
  bool isBranch = true;
  for (size_t index = 0; index < paths.size(); index++) {
    Value* first = paths[index].empty() ? nullptr : paths[index].front();
    isBranch &= first == condition || first == opposite;
    sides[first == condition ? 0 : 1].push_back(paths[index]);
    sideValues[first == condition ? 0 : 1].push_back(values[index]);
  }
  if (isBranch) {
    Value* ifTrue = selectAmong(out, sides[0], sideValues[0]);
    return out.select(condition, ifTrue, selectAmong(out, sides[1], sideValues[1]));
  }
  Value* isFirst = conjunction(out, paths.front());
  return out.select(isFirst, values.front(),
                    selectAmong(out, {paths.begin() + 1, paths.end()}, {values.begin() + 1, values.end()}));
}

}  // namespace

Value* conjunction(Builder& out, std::span<Value* const> predicate) {
  Value* all = out.truth(true);
  for (Value* term : predicate) all = out.both(all, term);
  return all;
}

Predicate termsOf(Value* condition) {
  Predicate terms;
  forEachAncestor({condition}, [&](Value* value) {
    if (value->kind != Kind::And) terms.push_back(value);
    return value->kind == Kind::And;
  });
  return terms;
}

Predicate disjunction(Builder& out, std::vector<Predicate> paths) {
  if (paths.empty()) return {out.truth(false)};
  while (joinSiblings(out, paths)) {
  }
  size_t shared = commonPrefixOf(paths);
  Value* any = out.truth(false);
  for (const Predicate& path : paths) any = out.either(any, conjunction(out, std::span(path).subspan(shared)));
  paths.front().resize(shared);
  if (!any->isConstant(1)) paths.front().push_back(any);
  return paths.front();
}

Value* selectByPath(Builder& out, const std::vector<Predicate>& paths, const std::vector<Value*>& values) {
  return selectAmong(out, paths, values);
}

bool excludes(Value* left, Value* right) {
  auto deniesOneOf = [](const Predicate& terms, const Predicate& others) {
    return std::ranges::any_of(terms, [&](const Value* term) {
      return term->kind == Kind::Not && std::ranges::count(others, term->inputs[0]) != 0;
    });
  };
  Predicate leftTerms = termsOf(left);
  Predicate rightTerms = termsOf(right);
  return deniesOneOf(leftTerms, rightTerms) || deniesOneOf(rightTerms, leftTerms);
}

}  // namespace ferry::jit::rtl
