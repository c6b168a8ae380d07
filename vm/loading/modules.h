// Which modules read which, and to whom they export their packages (JVMS 5.3.6 and 5.4.4).
//
// The library knows all this too. The VM keeps a copy so that a check runs no Java code, and so works even when the
// heap or the stack is full. Invariant: a live module never loses a right.
#pragma once

#include <unordered_set>

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

// Names one module, or one of the two groups below.
using ModuleId = int32_t;

constexpr ModuleId kAllModules = -1;
constexpr ModuleId kAllUnnamedModules = -2;

ModuleId moduleIdOf(Thread& thread, Handle module);

void addReads(ModuleId reader, ModuleId read);
// The package is named with slashes.
void addExports(ModuleId exporter, std::string package, ModuleId audience);

// Throws IllegalAccessError unless the modules let `from` use the public class `target`.
Result<void> checkModuleAccess(Thread& thread, const Class& from, const Class& target);

// Forgets the rights that concern a module of these loaders.
void forgetModules(const std::unordered_set<Loader*>& dead);

}  // namespace ferry::vm
