// The SystemVerilog of a design: a top module with the main engine, and a module for the lanes of each threaded loop.
#pragma once

#include <set>

#include "jit/rtl/schedule/design.h"

namespace ferry::jit::rtl {

// `files` gains the library's files that it uses.
std::string writeModules(const Design& design, const std::string& topName, std::string_view heading,
                         std::set<std::string>& files);

}  // namespace ferry::jit::rtl
