// A kernel is generated before the method's first call, when the classes that hold its tables may not be initialised.
#pragma once

#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::jit::rtl {

// Whether the program could not tell if the class were initialised now: its initialiser only computes, from constants.
bool isInitializedUnseen(vm::Thread& thread, vm::Class& type);

}  // namespace ferry::jit::rtl
