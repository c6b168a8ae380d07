// Structured locking (JVMS 2.11.10): a method leaves exactly the monitors that it enters. What compilers of Java emit
// can be shown to do so, and then needs no bookkeeping when it runs.
#pragma once

#include "vm/classfile/class_file.h"

namespace ferry::vm {

// True if on every path, an exception's too, the monitorenters and monitorexits nest, and each exit is shown
// to be from the object that was entered. The code must be trusted, or have passed checkCodeStructure.
bool balancesMonitors(const ConstantPool& pool, const Code& code);

// For code that balances its monitors: for each that is held before the instruction at `bci`, the locals that have it.
std::vector<std::vector<uint32_t>> localsOfHeldMonitors(const ConstantPool& pool, const Code& code, uint32_t bci);

}  // namespace ferry::vm
