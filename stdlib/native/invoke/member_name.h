// A java.lang.invoke.MemberName is the library's name for a method or a field. Resolving it is the VM's job.
//
// Invariant: once resolved, its injected target holds the method's id or the field's offset, and its flags say how
// the member is really reached: a method that cannot be overridden is `invokespecial`, whatever was asked for.
#pragma once

#include "vm/objects/method.h"
#include "vm/threads/thread.h"

namespace ferry::stdlib {

// Resolves a blank MemberName to this method. Its name and type are filled in if the library asks for them.
void nameMethod(vm::Thread& thread, vm::Handle memberName, vm::Method& method);
vm::Method& namedMethod(vm::Thread& thread, vm::Handle memberName);

}  // namespace ferry::stdlib
