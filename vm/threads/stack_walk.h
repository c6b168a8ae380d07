// Walking the stack of the current thread, or of a stopped one. Callers never see which tier runs a method.
#pragma once

#include <functional>

#include "vm/threads/thread.h"

namespace ferry::vm {

struct CodePosition {
  Method* method;
  uint32_t bci;  // 0 in a native method.
};

// From the newest activation to the oldest, native and inlined ones included, until `visit` returns false.
// It must not collect.
void walkStack(Thread& thread, const std::function<bool(CodePosition)>& visit);

// Part of reflection or of a method handle, and so nobody's caller.
bool onlyPassesCallOn(const Method& method);

void visitStackRoots(Thread& thread, gc::RootVisitor& visitor);

}  // namespace ferry::vm
