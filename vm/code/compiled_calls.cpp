#include "vm/code/compiled_calls.h"

#include "vm/calls/calls.h"
#include "vm/code/compiled_code.h"
#include "vm/threads/memory_faults.h"

namespace ferry::vm {
namespace {

static_assert(offsetof(ThreadState, self) == 0 && offsetof(ThreadState, topFrame) == 8 &&
              offsetof(ThreadState, pendingException) == 16);
static_assert(sizeof(CompiledFrames) == 24 && offsetof(CompiledFrames, link) == 16 &&
              FrameKind::Compiled == FrameKind{});

constexpr size_t kMaxArguments = 256;

// Calls `visit(machine word, slot index)` for each argument. Returns how many went on the stack.
template <typename Visit>
size_t placeArguments(const Method& method, MachineArguments& registers, uint64_t* stack, Visit visit) {
  size_t integers = 0;
  size_t floats = 0;
  size_t stacked = 0;
  method.forEachArgument([&](BasicType type, int slot) {
    if (type == BasicType::Float || type == BasicType::Double) {
      visit(floats < registers.floats.size() ? registers.floats[floats++] : stack[stacked++], slot);
    } else {
      visit(integers < registers.integers.size() ? registers.integers[integers++] : stack[stacked++], slot);
    }
  });
  return stacked;
}

template <auto Invoke>
uint64_t invokeFromCompiled(Thread& thread, Method& method, MachineArguments& registers, uint64_t* stack) {
  Slot* arguments = thread.javaStackTop;
  placeArguments(method, registers, stack, [&](uint64_t word, int slot) { arguments[slot].bits = word; });
  thread.javaStackTop = arguments + method.argumentSlots;
  Slot result = Invoke(thread, method, arguments);
  thread.javaStackTop = arguments;
  return result.bits;
}

}  // namespace

extern "C" {

uint64_t ferryInvokeFromCompiled(Thread& thread, Method& method, void* registers, uint64_t* stack) {
  return invokeFromCompiled<invoke>(thread, method, *static_cast<MachineArguments*>(registers), stack);
}

uint64_t ferryInvokeBodyFromCompiled(Thread& thread, Method& method, void* registers, uint64_t* stack) {
  return invokeFromCompiled<invokeBody>(thread, method, *static_cast<MachineArguments*>(registers), stack);
}

}  // extern "C"

namespace {

Slot enter(Thread& thread, const CompiledCode& code, const MachineArguments& registers, const uint64_t* stack,
           size_t count) {
  uint64_t result = ferryCallCompiled(code.entry, code.method, &registers, stack, count);
  throwDeferredMemoryFault(thread);
  return {.bits = result};
}

}  // namespace

Slot callCompiled(Thread& thread, const CompiledCode& code, const Slot* arguments) {
  MachineArguments registers;
  // The stub copies the stack arguments at once, so the free part of the Java stack can hold them.
  static_assert(sizeof(Slot) == sizeof(uint64_t));
  auto* stack = const_cast<uint64_t*>(&arguments[kMaxArguments].bits);
  size_t stacked =
      placeArguments(*code.method, registers, stack, [&](uint64_t& word, int slot) { word = arguments[slot].bits; });
  return enter(thread, code, registers, stack, stacked);
}

Slot enterCompiledLoop(Thread& thread, const CompiledCode& code, const InterpretedFrame& frame) {
  MachineArguments registers{.integers = {addressOf(frame.locals)}, .floats = {}};
  return enter(thread, code, registers, nullptr, 0);
}

}  // namespace ferry::vm
