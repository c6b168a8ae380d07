// An index as a sum of products, in terms of the numbers of its loops' iterations.
//
// In `for (y = 1; ...; y++) for (x = 0; ...; x += 2)`, the index `y * width + x` is `width + width * Y + 2 * X`, where
// Y and X are the two loops' counters. Whatever is not a sum, a product or an induction variable is a factor as it is.
#pragma once

#include <optional>

#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

class Polynomial {
 public:
  Polynomial() = default;
  explicit Polynomial(int64_t constant) { add({}, constant); }
  static Polynomial of(Value* value);

  Polynomial operator+(const Polynomial& other) const;
  Polynomial operator-(const Polynomial& other) const { return *this + other * Polynomial(-1); }
  Polynomial operator*(const Polynomial& other) const;
  bool operator==(const Polynomial&) const = default;

  std::optional<int64_t> constant() const;
  bool isInvariantIn(const Loop& loop) const;
  // Whether no coefficient is negative.
  bool hasOnlyPositiveTerms() const;
  // What it gains in each iteration of the loop, from the terms that have the loop's counter as a factor.
  Polynomial strideIn(const Loop& loop) const;
  // The other terms.
  Polynomial startIn(const Loop& loop) const;
  // Its stride, if that is a number and nothing else changes in the loop.
  std::optional<int64_t> constantStrideIn(const Loop& loop) const;

 private:
  struct ById {
    bool operator()(const std::vector<Value*>& left, const std::vector<Value*>& right) const;
  };

  class Expander;

  void add(std::vector<Value*> factors, int64_t coefficient);

  std::map<std::vector<Value*>, int64_t, ById> terms_;
};

}  // namespace ferry::jit::rtl
