// Class files as text for people. Safe on any file that parses: bad bytecode is shown, not trusted.
#pragma once

#include <cstdint>
#include <string>

#include "vm/classfile/class_file.h"

namespace ferry::vm {

// The whole class, in UTF-8.
std::string disassemble(const ClassFile& classFile);

// The instruction at `bci` on one line, without the bci: "invokestatic java/lang/Math.abs:(I)I".
std::string describeBytecode(const ClassFile& classFile, const MethodInfo& method, uint32_t bci);

}  // namespace ferry::vm
