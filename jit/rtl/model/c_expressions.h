// Operators as C. Each takes and gives a uint64_t with zeros beyond its width.
#pragma once

#include "jit/rtl/dataflow/dataflow.h"

namespace ferry::jit::rtl {

std::string cLiteralOf(uint64_t bits);
// For a value that depends only on its operands, which must be names, literals or elements.
std::string cExpressionOf(const Value& value, const std::vector<std::string>& operands);
// For one of the operators that a reduction may have.
std::string cCombinationOf(Kind kind, unsigned bits, const std::string& left, const std::string& right);

}  // namespace ferry::jit::rtl
