// Thrown when a method cannot become hardware.
#pragma once

#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

struct Refusal {
  SourceLine line;
  std::string reason;  // "it calls itself"
  std::string advice;  // "use a loop"
  bool isTemporary = false;
};

}  // namespace ferry::jit::rtl
