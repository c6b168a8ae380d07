// From positions in code to java.lang.StackTraceElement.
#pragma once

#include <span>

#include "vm/threads/stack_walk.h"

namespace ferry::stdlib {

vm::Result<void> fillStackTraceElement(vm::Thread& thread, vm::Handle element, vm::CodePosition position);
vm::Result<vm::Handle> newStackTrace(vm::Thread& thread, std::span<const vm::CodePosition> positions);

}  // namespace ferry::stdlib
