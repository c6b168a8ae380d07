// A mapped file may shrink under its mapping. An access past its new end raises SIGBUS, which Java code must see as an
// InternalError.
//
// C++ code makes such accesses through tryMappedAccess, and throws at once. Compiled code has no state to throw from at
// an arbitrary instruction, so the instruction is skipped, and the error comes at the thread's next poll, call or
// return to the interpreter. `java` defers it too.
#pragma once

#include <ucontext.h>

#include <csetjmp>

#include "vm/threads/thread.h"

namespace ferry::vm {

inline constinit thread_local sigjmp_buf* mappedAccessEscape = nullptr;

// False if `access` met a page that its file no longer has. It is then abandoned, so it must own nothing.
template <typename Access>
bool tryMappedAccess(Access access) {
  sigjmp_buf escape;
  sigjmp_buf* outer = mappedAccessEscape;
  if (sigsetjmp(escape, /*savemask=*/0) != 0) {
    mappedAccessEscape = outer;
    return false;
  }
  mappedAccessEscape = &escape;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  access();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  mappedAccessEscape = outer;
  return true;
}

Thrown throwMemoryFault(Thread& thread);
Thrown throwMemoryFaultOfCompiledCode(Thread& thread);

// Throws if `access` meets such a page. On a worker, it is another node that meets the fault.
template <typename Access>
Result<void> accessRaw(Thread& thread, Access access) {
  if (tryMappedAccess(access) && !thread.takeMemoryFault()) return {};
  return throwMemoryFault(thread);
}

// True if there was one. It replaces a pending exception, which may stem from the value that was not read.
inline bool throwDeferredMemoryFault(Thread& thread) {
  if (!thread.takeMemoryFault()) [[likely]]
    return false;
  static_cast<void>(throwMemoryFaultOfCompiledCode(thread));
  return true;
}

// Moves the registers past the faulting instruction, or returns false. The JIT sets it as it loads.
inline constinit std::atomic<bool (*)(mcontext_t& registers)> skipInstruction = nullptr;

// For the handler of SIGBUS. False if the fault is a crash.
bool recoverFromMemoryFault(mcontext_t& registers);

}  // namespace ferry::vm
