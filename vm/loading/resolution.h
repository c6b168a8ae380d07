// From a class's constant pool to the things it names (JVMS 5.4.3). Results are kept in Class::resolved.
#pragma once

#include "vm/bytecode/opcode.h"
#include "vm/calls/calls.h"

namespace ferry::vm {

Result<Class*> resolveClass(Thread& thread, Class& from, uint16_t index);
Result<Field*> resolveField(Thread& thread, Class& from, uint16_t index);
// For a signature-polymorphic method, gives its declaration; see method_handles.h.
Result<Method*> resolveMethod(Thread& thread, Class& from, uint16_t index);
// Anything that ldc loads. A primitive comes boxed.
Result<Handle> resolveConstant(Thread& thread, Class& from, uint16_t index);

// What resolution has found so far, or null. T is Class, Field, Method or, for a string, a method type, a method
// handle or a dynamic constant, Object* (the root that holds it).
template <typename T>
T* alreadyResolved(const Class& from, uint16_t index) {
  return static_cast<T*>(from.resolved[index].load(std::memory_order_acquire));
}

// Resolution, and the checks that the instruction adds.
Result<Field*> linkField(Thread& thread, Method& from, Opcode opcode, uint16_t index);
// For invokespecial, gives the method to run.
Result<Method*> linkMethod(Thread& thread, Class& from, Opcode opcode, uint16_t index);

// JVMS 5.4.4. A class whose claimed host cannot be loaded, or disowns it, is its own host.
Result<Class*> nestHostOf(Thread& thread, Class& type);
// Whether `from` may use a member of `holder` that has these flags. Modules play no part.
Result<bool> canAccessMember(Thread& thread, Class& from, Class& holder, uint16_t flags);

// For a class that is being unloaded.
void forgetFailedResolutions(Class& from);

}  // namespace ferry::vm
