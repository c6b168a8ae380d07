// Machine code, with the tables that let the VM see through it. Nothing here depends on which compiler made it.
//
// Invariant: a compiled frame is only ever seen waiting at a call site. There, all its references and all the state
// that the interpreter would need lie in its stack slots, and it has saved no register for its caller.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "vm/runtime/class.h"
#include "vm/runtime/thread.h"

namespace ferry::vm {

struct MachineLocation {
  enum class Base : uint8_t { Constant, FramePointer, StackPointer };

  Base base;
  uint8_t bytes;
  int64_t offset;  // Or the constant.

  // `callee` is the link whose return address lies in the frame.
  Address addressIn(const FrameLink* callee) const {
    return offset + (base == Base::FramePointer ? addressOf(callee->caller) : addressOf(callee + 1));
  }
  bool operator==(const MachineLocation&) const = default;
};

// A value of the interpreter's state, and where it goes.
struct StateValue {
  enum class Source : uint8_t {
    Machine,     // `payload` indexes the site's locations.
    Constant,    // `payload` is the bits.
    Root,        // `payload` is an Object**.
    Eliminated,  // `payload` indexes the site's eliminated objects.
  };

  Source source;
  BasicType type;
  uint32_t destination;  // A slot, counted from the first local; or a byte offset in an eliminated object.
  uint64_t payload;
};

// An object that the compiler never allocated.
struct EliminatedObject {
  const Hub* hub;
  int32_t length;
  std::vector<StateValue> fields;
};

struct Scope {
  Method* method;
  uint32_t bci;
  uint32_t stackDepth;
  std::vector<StateValue> values;  // Slots that are left out are dead.

  static uint32_t lockSlot(const Method& method) {
    return method.code().maxLocals + offsetof(InterpretedFrame, lock) / sizeof(Slot);
  }
  static uint32_t operandSlot(const Method& method, uint32_t depth) {
    return method.code().maxLocals + kFrameSlots + depth;
  }
};

enum class TrapReason : uint8_t {
  None,
  Unreached,    // The profile had never seen this path.
  Exception,    // The instruction is about to throw.
  Speculation,  // A type, or the operands of an intrinsic.
  Hoisting,     // A check before a loop.
  LongLoop,     // A loop without a poll would run too long.
};

enum class OnException : uint8_t {
  Unwind,      // Drop the frame.
  Return,      // The code tests for a pending exception.
  Deoptimize,  // Only the interpreter knows what to do.
};

// The Java state at a call site.
struct SiteState {
  std::vector<Scope> scopes;  // The compiled method first, then those inlined into it.
  std::vector<EliminatedObject> eliminated;
  // Set if the newest scope's instruction is done once the call returns a value of this type. Otherwise it runs again.
  std::optional<BasicType> completesWith;
  OnException onException = OnException::Unwind;
  TrapReason trapReason = TrapReason::None;
  gc::Counts uncounted;  // Executed, but not yet added to the thread's counts.
};

// `derived` points into the object at `base`, or is that same slot.
struct RootPair {
  MachineLocation base;
  MachineLocation derived;
};

struct CallSite {
  Address returnAddress;
  const SiteState* state;
  std::vector<MachineLocation> locations;
  std::vector<RootPair> roots;
};

// The code is right only while this method has no dispatcher and, if `notOverridden`, no overrider.
struct Dependency {
  Method* method;
  bool notOverridden;
};

class CompiledCode {
 public:
  // Null if the address is not in compiled code.
  static CompiledCode* containing(Address address);
  const CallSite& siteAt(Address returnAddress) const;

  Method* method = nullptr;
  std::optional<uint32_t> osrBci;  // Such code takes the interpreted frame's locals as its one argument.
  Address entry = 0;
  Address begin = 0;
  Address end = 0;
  std::vector<SiteState> states;
  std::vector<CallSite> sites;  // By return address.
  std::vector<Dependency> dependencies;
  std::atomic<uint32_t> traps = 0;
  std::atomic<bool> isInvalid = false;
};

// Executable and writable memory, never freed; 0 when the code cache is full.
Address allocateCode(size_t bytes);

// Makes the code known to stack walks and calls `publish`, unless a dependency has been broken meanwhile.
bool installCode(std::unique_ptr<CompiledCode> code, void (*publish)(CompiledCode&));

// Both throw away the code that relied on the old state. Its frames deoptimise as their calls return.
void markOverridden(Thread& thread, std::span<Method* const> methods);
void invalidateDependents(Thread& thread, Method& method);

// The compiled frame that `link` returns to.
struct CompiledFrame {
  FrameLink* link;
  CompiledCode* code;
  const CallSite* site;

  // Nothing if the link returns to other code.
  static std::optional<CompiledFrame> above(const Thread& thread, FrameLink* link);
};

template <typename Visit>
bool forEachCompiledFrame(const Thread& thread, const CompiledFrames& run, Visit visit) {
  for (FrameLink* link = run.link; auto frame = CompiledFrame::above(thread, link); link = link->caller) {
    if (!visit(*frame)) return false;
  }
  return true;
}

// Makes the frame deoptimise when its call returns.
void divertReturn(Thread& thread, FrameLink* link);

}  // namespace ferry::vm
