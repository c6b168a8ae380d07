// Closing a shared memory segment, which other threads may be in the middle of accessing.
//
// The library has marked the scope as closing, so every access that starts from now on fails its own check. The
// memory may be freed once each other thread has been seen outside the methods that check and then access.
// Compiled code may have moved that check out of a loop, so its frames are handed to the interpreter.
#include <sched.h>

#include <algorithm>
#include <unordered_set>

#include "stdlib/native/misc/misc.h"
#include "vm/code/compiled_code.h"
#include "vm/objects/class.h"
#include "vm/remote/remote_call.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/stack_walk.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kScopedMemoryAccess = "jdk/internal/misc/ScopedMemoryAccess";

bool isAccessing(Thread& thread) {
  bool found = false;
  walkStack(thread, [&](CodePosition position) {
    const Method& method = *position.method;
    found = method.holder->name == kScopedMemoryAccess && method.name() != "closeScope" && !method.is(kNative);
    return !found;
  });
  return found;
}

bool hasInlinedAccess(const CompiledCode& code) {
  return std::ranges::any_of(
      code.dependencies, [](const Dependency& inlined) { return inlined.method->holder->name == kScopedMemoryAccess; });
}

// Only the newest frame of a run can be at a poll or an allocation. The others are at calls, which no load is moved
// across.
void deoptimizeAccessors(Thread& thread) {
  for (Frame* run = thread.topFrame; run != nullptr; run = run->caller) {
    if (run->kind != FrameKind::Compiled) continue;
    std::optional<CompiledFrame> newest = CompiledFrame::above(thread, static_cast<CompiledFrames&>(*run).link);
    if (newest && hasInlinedAccess(*newest->code)) divertReturn(thread, newest->link);
  }
}

void awaitAccessesOnThisNode(Thread& thread) {
  std::unordered_set<uint32_t> seenOutside;
  while (true) {
    bool anyInside = false;
    handshake(thread, [&](Thread& other) {
      if (seenOutside.contains(other.id())) return;
      if (isAccessing(other)) {
        anyInside = true;
      } else {
        seenOutside.insert(other.id());
        deoptimizeAccessors(other);
      }
    });
    if (!anyInside) return;
    BlockedScope blocked(thread);
    sched_yield();
  }
}

bool closeScope(Thread& thread, Handle /*self*/, Handle /*scope*/, Handle /*error*/) {
  for (uint16_t node = 0; node < nodeCount(); node++) callOnNode<&awaitAccessesOnThisNode>(thread, node);
  return true;
}

}  // namespace

void bindScopedMemoryAccess(NativeRegistry& natives) {
  natives.bindNothing(kScopedMemoryAccess, "registerNatives", "()V");
  natives.bind<&closeScope>(kScopedMemoryAccess, "closeScope0",
                            "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;"
                            "Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z",
                            Site::Local);
}

}  // namespace ferry::stdlib
