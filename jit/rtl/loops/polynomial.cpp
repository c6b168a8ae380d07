#include "jit/rtl/loops/polynomial.h"

#include <algorithm>
#include <set>

namespace ferry::jit::rtl {

class Polynomial::Expander {
 public:
  Polynomial expand(Value* value) {
    if (auto known = expanded_.find(value); known != expanded_.end()) return known->second;
    Polynomial result = expandOnce(value);
    if (result.terms_.size() > kMostTerms) result = factor(value);
    return expanded_[value] = result;
  }

 private:
  static constexpr size_t kMostTerms = 24;
  static constexpr unsigned kIndexBits = 32;

  static Polynomial factor(Value* value) {
    Polynomial single;
    single.add({value}, 1);
    return single;
  }

  Polynomial expandOnce(Value* value) {
    if (value->isConstant()) return Polynomial(value->signedConstant());
    if (value->bits != kIndexBits) return factor(value);
    switch (value->kind) {
      case Kind::Copy: return expand(value->inputs[0]);
      case Kind::Add: return expand(value->inputs[0]) + expand(value->inputs[1]);
      case Kind::Subtract: return expand(value->inputs[0]) - expand(value->inputs[1]);
      case Kind::Multiply: return expand(value->inputs[0]) * expand(value->inputs[1]);
      case Kind::ShiftLeft:
        if (!value->inputs[1]->isConstant()) return factor(value);
        return expand(value->inputs[0]) * Polynomial(int64_t{1} << value->inputs[1]->immediate);
      case Kind::Phi: return expandPhi(value);
      default: return factor(value);
    }
  }

  Polynomial expandPhi(Value* phi) {
    // While its step is sought, it and the other phis of its loop stand for themselves.
    Expander inner;
    for (Value* other : phi->loop->phis) inner.expanded_[other] = factor(other);
    Polynomial step = inner.expand(phi->next()) - factor(phi);
    if (!step.isInvariantIn(*phi->loop)) return factor(phi);
    return expand(phi->initial()) + step * factor(phi->loop->counter);
  }

  std::map<Value*, Polynomial> expanded_;
};

bool Polynomial::ById::operator()(const std::vector<Value*>& left, const std::vector<Value*>& right) const {
  return std::ranges::lexicographical_compare(left, right, {}, &Value::id, &Value::id);
}

Polynomial Polynomial::of(Value* value) { return Expander().expand(value); }

// Coefficients wrap as ints do.
void Polynomial::add(std::vector<Value*> factors, int64_t coefficient) {
  std::ranges::sort(factors, {}, &Value::id);
  int64_t& sum = terms_[factors];
  sum = static_cast<int32_t>(sum + coefficient);
  if (sum == 0) terms_.erase(factors);
}

Polynomial Polynomial::operator+(const Polynomial& other) const {
  Polynomial sum = *this;
  for (const auto& [factors, coefficient] : other.terms_) sum.add(factors, coefficient);
  return sum;
}

Polynomial Polynomial::operator*(const Polynomial& other) const {
  Polynomial product;
  for (const auto& [factors, coefficient] : terms_) {
    for (const auto& [otherFactors, otherCoefficient] : other.terms_) {
      std::vector<Value*> all = factors;
      all.insert(all.end(), otherFactors.begin(), otherFactors.end());
      product.add(std::move(all), coefficient * otherCoefficient);
    }
  }
  return product;
}

std::optional<int64_t> Polynomial::constant() const {
  if (terms_.empty()) return 0;
  return terms_.size() == 1 && terms_.begin()->first.empty() ? std::optional(terms_.begin()->second) : std::nullopt;
}

bool Polynomial::isInvariantIn(const Loop& loop) const {
  return std::ranges::all_of(terms_, [&](const auto& term) {
    return std::ranges::none_of(term.first, [&](const Value* factor) { return loop.contains(factor); });
  });
}

bool Polynomial::hasOnlyPositiveTerms() const {
  return std::ranges::all_of(terms_, [](const auto& term) { return term.second > 0; });
}

Polynomial Polynomial::strideIn(const Loop& loop) const {
  Polynomial stride;
  for (const auto& [factors, coefficient] : terms_) {
    std::vector<Value*> others = factors;
    auto counter = std::ranges::find(others, loop.counter);
    if (counter == others.end()) continue;
    others.erase(counter);
    stride.add(std::move(others), coefficient);
  }
  return stride;
}

Polynomial Polynomial::startIn(const Loop& loop) const {
  Polynomial start = *this;
  std::erase_if(start.terms_, [&](const auto& term) { return std::ranges::count(term.first, loop.counter) != 0; });
  return start;
}

std::optional<int64_t> Polynomial::constantStrideIn(const Loop& loop) const {
  return startIn(loop).isInvariantIn(loop) ? strideIn(loop).constant() : std::nullopt;
}

}  // namespace ferry::jit::rtl
