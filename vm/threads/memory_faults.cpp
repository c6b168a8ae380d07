#include "vm/threads/memory_faults.h"

#include "vm/calls/exceptions.h"

namespace ferry::vm {

Thrown throwMemoryFault(Thread& thread) {
  return throwNew(thread, "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
}

Thrown throwMemoryFaultOfCompiledCode(Thread& thread) {
  return throwNew(thread, "java/lang/InternalError",
                  "a fault occurred in a recent unsafe memory access operation in compiled Java code");
}

bool recoverFromMemoryFault(mcontext_t& registers) {
  if (mappedAccessEscape != nullptr) siglongjmp(*mappedAccessEscape, 1);
  // A running thread is in compiled code, or in a routine that it calls. A blocked one is in a JNI library.
  Thread* thread = Thread::current();
  auto* skip = skipInstruction.load();
  if (thread == nullptr || thread->isBlocked() || skip == nullptr || !skip(registers)) return false;
  thread->deferMemoryFault();
  return true;
}

}  // namespace ferry::vm
