// The message of a NullPointerException that an instruction has thrown (JEP 358), in the words that `java` uses. It is
// worked out from the bytecode alone, and only if the program asks for it, so no tier pays for it.
#pragma once

#include <optional>
#include <string>

#include "vm/classfile/class_file.h"

namespace ferry::vm {

// Nothing if the instruction does not throw one itself. The code must be trusted, or verified.
std::optional<std::string> describeNullAccess(const ClassFile& file, const MethodInfo& method, uint32_t bci);

}  // namespace ferry::vm
