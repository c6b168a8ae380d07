// The SystemVerilog of one segment: its sequencer, its operators, and the registers between their stages.
//
// A signal is named for Java's variable, or else for its operator, and has a number. `sum_12_s5` is `sum_12` as stage 5
// has it. Loads, stores and forks only get their operands here; the engine wires those to its caches and lanes.
#pragma once

#include <set>

#include "jit/rtl/schedule/design.h"
#include "jit/rtl/text.h"

namespace ferry::jit::rtl {

// `files` gains the library's files that it uses.
void writePipeline(Text& out, const Engine& engine, const Segment& segment, std::set<std::string>& files);

// The prefix of its sequencer's signals, such as "loop2".
std::string nameOf(const Segment& segment);
std::string nameOf(const Operation& operation);
// The operand as the operation's own stage has it.
std::string operandOf(const Operation& operation, size_t index);
// High while a token is in the operation's stage.
std::string isActive(const Operation& operation);
std::string threadIn(const Engine& engine, const Segment& segment, int stage);
// The associative operator of a reduction, applied to two signals.
std::string combine(Kind kind, const std::string& left, const std::string& right);

}  // namespace ferry::jit::rtl
