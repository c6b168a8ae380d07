// How long each operator takes, and how large it is. The figures follow what Yosys gives for AMD's 7 series.
#pragma once

#include "jit/rtl/schedule/design.h"

namespace ferry::jit::rtl {

// From the clock's edge to a register's output.
constexpr double kRegisterNanos = 0.3;
// An operator that starts this early gains nothing from a register before it, however long it takes.
constexpr double kEarlyNanos = 0.65;

Timing timingOf(const Operation& operation, double stageNanos);

}  // namespace ferry::jit::rtl
