// How the parts of the verifier give up. A Rejection never leaves verifyClass.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <utility>

#include "vm/verifier/verifier.h"

namespace ferry::vm::verifier {

// The message is a predicate, such as "underflows the operand stack". Whoever knows the subject puts it in front.
using Rejection = VerifyFault;

template <typename... Arguments>
[[noreturn, gnu::cold, gnu::noinline]] void reject(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Rejection{Rejection::Kind::Code, fmt::format(format, std::forward<Arguments>(arguments)...)};
}

// Bounds the time and memory that one method can cost. A step is about one slot copied or compared.
class Budget {
 public:
  void spend(size_t steps) {
    spent_ += steps;
    if (spent_ > kMaxSteps) reject("has too many locals, branches and handlers to verify; split the method");
  }

 private:
  static constexpr size_t kMaxSteps = size_t{1} << 26;

  size_t spent_ = 0;
};

}  // namespace ferry::vm::verifier
