// The C model of a design: a function for each segment, and tables of all that decides its timing. What keeps the time
// is the same for all kernels; see ferry_model_lane.h in the library.
#pragma once

#include <set>

#include "jit/rtl/schedule/design.h"

namespace ferry::jit::rtl {

constexpr std::string_view kModelFunction = "generated_model";

// `files` gains the library's files that it includes.
std::string writeModel(const Design& design, std::set<std::string>& files);

}  // namespace ferry::jit::rtl
