// A thread's activations, as one list from the newest to the oldest.
//
// Invariant: a frame reports its own arguments to the collector. They may overlap the caller's operand stack,
// so the caller's part ends at its saved `sp`.
#pragma once

#include "vm/objects/handle.h"

namespace ferry::vm {

class Method;
struct Instruction;

enum class FrameKind : uint8_t {
  Compiled,     // CompiledFrames
  Interpreted,  // InterpretedFrame
  Native,       // MethodFrame
  Arguments,    // MethodFrame of a call that has not begun; no stack trace shows it.
};

struct Frame {
  Frame* caller;
  FrameKind kind;
  bool returnsToNative;  // The oldest frame of one run of the interpreter's loop.
};

struct MethodFrame : Frame {
  Method* method;
  Slot* locals;  // The arguments come first.
  Object* lock;  // The monitor that a synchronized method holds.
};

// Lies on the thread's Java stack, between its locals and its operand stack.
struct InterpretedFrame : MethodFrame {
  Instruction* pc;
  Slot* sp;

  Slot* operands() { return reinterpret_cast<Slot*>(this + 1); }
};

constexpr uint32_t kFrameSlots = sizeof(InterpretedFrame) / sizeof(Slot);

// What RBP points at in every machine frame.
struct FrameLink {
  FrameLink* caller;
  Address returnAddress;
};

// A run of compiled frames, recorded by the stub through which the newest of them called the VM.
struct CompiledFrames : Frame {
  FrameLink* link;  // Its return address lies in the newest frame of the run.
};

}  // namespace ferry::vm
