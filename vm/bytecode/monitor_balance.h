// Structured locking (JVMS 2.11.10): a method leaves exactly the monitors that it enters. What compilers of Java emit
// can be shown to do so, and then needs no bookkeeping when it runs.
#pragma once

#include "vm/classfile/class_file.h"

namespace ferry::vm {

// True if on every path, an exception's too, the monitorenters and monitorexits nest. Objects are told apart only by
// the local that each comes straight from, if any. The code must be trusted, or have passed checkCodeStructure.
bool balancesMonitors(const ConstantPool& pool, const Code& code);

// For code that balances its monitors: those that are held before the instruction at `bci`, the innermost first. Each
// is named by the local that the code takes it from to leave it. Compilers of Java always keep it in one.
std::vector<uint32_t> localsOfHeldMonitors(const ConstantPool& pool, const Code& code, uint32_t bci);

}  // namespace ferry::vm
