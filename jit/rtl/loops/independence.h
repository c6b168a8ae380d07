// Whether different iterations of an outer loop can touch the same cell.
#pragma once

#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

enum class Sharing : uint8_t {
  None,
  NoneUnlessAliased,  // Each iteration has a row or an object of its own, unless two of them are the same.
  InOneInnerLoop,     // All iterations go over the same cells in the same inner loop, at the same pace.
  Any,
};

// `accesses` are all those of one memory in the loop and its inner loops.
Sharing findSharing(const Loop& loop, const std::vector<Value*>& accesses);

}  // namespace ferry::jit::rtl
