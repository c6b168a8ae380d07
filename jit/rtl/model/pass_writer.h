// The C functions that compute a pass through each segment of an engine.
#pragma once

#include "jit/rtl/schedule/design.h"

namespace ferry::jit::rtl {

// Where a thread keeps its arguments, then its variables, and then what each iteration hands to the next.
class Frame {
 public:
  explicit Frame(const Engine& engine);

  size_t size() const { return size_; }
  bool holds(const Value& value) const { return variables_.contains(&value); }
  size_t indexOf(const Value& variable) const { return variables_.at(&variable); }
  size_t indexOf(const Operation& carry) const { return carries_.at(&carry); }

 private:
  size_t size_ = 0;
  std::map<const Value*, size_t> variables_;
  std::map<const Operation*, size_t> carries_;
};

// Of a threaded loop's reduction, among those of all loops.
size_t indexOfTotal(const Design& design, const Engine& engine, size_t reduction);
// For a constant or an input.
std::string cFixedValueOf(const Value& value, std::string_view inputs);

// It defines `pass{engine}_{segment}` for each segment but the barriers, and needs `caches{engine}`.
std::string writePasses(const Design& design, const Engine& engine);

}  // namespace ferry::jit::rtl
