// A Java exception travels as a flag: it is left pending on the thread, and functions return Thrown.
#pragma once

#include <concepts>
#include <utility>

namespace ferry::vm {

struct [[nodiscard]] Thrown {};

template <typename T>
class [[nodiscard]] Result {
 public:
  Result(Thrown /*thrown*/) {}
  template <std::convertible_to<T> U = T>
  Result(U value) : value_(std::move(value)), ok_(true) {}

  bool ok() const { return ok_; }
  T value() && { return std::move(value_); }
  const T& value() const& { return value_; }

 private:
  T value_{};
  bool ok_ = false;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Thrown /*thrown*/) : ok_(false) {}

  bool ok() const { return ok_; }
  void value() const {}

 private:
  bool ok_ = true;
};

}  // namespace ferry::vm

// The value of a Result; if it has none, the enclosing function returns Thrown.
#define FERRY_TRY(...)                                   \
  ({                                                     \
    auto ferryResult = (__VA_ARGS__);                    \
    if (!ferryResult.ok()) return ::ferry::vm::Thrown{}; \
    std::move(ferryResult).value();                      \
  })
