// What a design does with each loop and what holds it back, in the source's terms.
#pragma once

#include "jit/rtl/schedule/design.h"

namespace ferry::jit::rtl {

// A line for each loop, indented as the loops nest.
std::string explain(const Design& design);

}  // namespace ferry::jit::rtl
