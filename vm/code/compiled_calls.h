// Crossing between C++ and compiled code. The stubs are in compiled_stubs.S.
//
// A compiled method takes its Method* in r12, integers and references in r13, r14, r15, rdi, rsi, rdx, rcx, r8, r9,
// r11 and rax, floating-point values in xmm0 to xmm7, and the rest in 8-byte stack slots. It returns the bits of its
// result in rax, and preserves only rbp. This is LLVM's preserve_none convention. GS points at the ThreadState.
#pragma once

#include <array>

#include "vm/threads/thread.h"

extern "C" {
// Entries of a method that has no compiled code. The second goes past the method's dispatcher.
void ferryEntryAdapter();
void ferryBodyAdapter();
// Compiled code calls `function(Thread&, up to five integer arguments)` as ferryCallRuntime(function, arguments).
// The function may collect and throw.
void ferryCallRuntime();
// Compiled code calls it to give up: the interpreter finishes the frame, and returns to the frame's caller.
void ferryTrap();
void ferryDivertedReturn();
}

namespace ferry::vm {

class CompiledCode;

// The arguments that travel in registers, in the order above.
struct MachineArguments {
  std::array<uint64_t, 11> integers;
  std::array<uint64_t, 8> floats;
};

// Enters compiled code from C++. The `count` words at `stack` are the arguments for which there was no register.
extern "C" uint64_t ferryCallCompiled(Address entry, Method* method, const MachineArguments* registers,
                                      const uint64_t* stack, size_t count);

inline Address entryAdapterAddress() { return reinterpret_cast<Address>(&ferryEntryAdapter); }
inline Address bodyAdapterAddress() { return reinterpret_cast<Address>(&ferryBodyAdapter); }
inline Address divertedReturnAddress() { return reinterpret_cast<Address>(&ferryDivertedReturn); }

Slot callCompiled(Thread& thread, const CompiledCode& code, const Slot* arguments);
// The interpreted frame must be off the thread's list. The compiled code takes over its monitor.
Slot enterCompiledLoop(Thread& thread, const CompiledCode& code, const InterpretedFrame& frame);

}  // namespace ferry::vm
