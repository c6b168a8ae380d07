// Closing a shared memory segment, which other threads may be in the middle of accessing.
//
// The library has marked the scope as closing, so every access that starts from now on fails its own check. The
// memory may be freed once each other thread has been seen outside the methods that check and then access.
#include <sched.h>

#include <unordered_set>

#include "stdlib/native/misc/misc.h"
#include "vm/runtime/class.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/stack_walk.h"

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

bool closeScope(Thread& thread, Handle /*self*/, Handle /*scope*/, Handle /*error*/) {
  std::unordered_set<uint32_t> seenOutside;
  while (true) {
    bool anyInside = false;
    handshake(thread, [&](Thread& other) {
      if (seenOutside.contains(other.id())) return;
      if (isAccessing(other)) {
        anyInside = true;
      } else {
        seenOutside.insert(other.id());
      }
    });
    if (!anyInside) return true;
    BlockedScope blocked(thread);
    sched_yield();
  }
}

}  // namespace

void bindScopedMemoryAccess(NativeRegistry& natives) {
  natives.bindNothing(kScopedMemoryAccess, "registerNatives", "()V");
  natives.bind<&closeScope>(kScopedMemoryAccess, "closeScope0",
                            "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;"
                            "Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z");
}

}  // namespace ferry::stdlib
