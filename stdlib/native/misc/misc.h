// The natives of jdk.internal.misc and its neighbours: Unsafe, signals, and what the library asks about the VM.
#pragma once

#include "vm/native/native_registry.h"

namespace ferry::stdlib {

// Calls each of the others.
void bindMisc(vm::NativeRegistry& natives);

void bindUnsafe(vm::NativeRegistry& natives);
void bindUnsafeAccess(vm::NativeRegistry& natives);
void bindScopedMemoryAccess(vm::NativeRegistry& natives);
void bindManagement(vm::NativeRegistry& natives);
void bindThreadManagement(vm::NativeRegistry& natives);
void bindSignal(vm::NativeRegistry& natives);
void bindChannels(vm::NativeRegistry& natives);

}  // namespace ferry::stdlib
