// The natives that the VM owes the JDK's class library. Each function binds those of one file.
#pragma once

#include "vm/native/native_registry.h"

namespace ferry::stdlib {

// Calls each of the others, and bindMisc.
void bindAllNatives(vm::NativeRegistry& natives);

// lang/
void bindAccessController(vm::NativeRegistry& natives);
void bindAssertions(vm::NativeRegistry& natives);
void bindClass(vm::NativeRegistry& natives);
void bindClassLoader(vm::NativeRegistry& natives);
void bindClassNesting(vm::NativeRegistry& natives);
void bindMath(vm::NativeRegistry& natives);
void bindModule(vm::NativeRegistry& natives);
void bindObject(vm::NativeRegistry& natives);
void bindReference(vm::NativeRegistry& natives);
void bindStackTrace(vm::NativeRegistry& natives);
void bindStackWalker(vm::NativeRegistry& natives);
void bindSystem(vm::NativeRegistry& natives);
void bindThread(vm::NativeRegistry& natives);

// reflect/
void bindArray(vm::NativeRegistry& natives);
void bindCallers(vm::NativeRegistry& natives);
void bindConstantPool(vm::NativeRegistry& natives);
void bindInvocation(vm::NativeRegistry& natives);
void bindMembers(vm::NativeRegistry& natives);

// invoke/
void bindMemberName(vm::NativeRegistry& natives);
void bindMethodHandle(vm::NativeRegistry& natives);

}  // namespace ferry::stdlib
