// What the barriers do. Which of them a run has is in its RunConfig.
#pragma once

#include "vm/threads/thread.h"

namespace ferry::vm {

// In a cluster, opening a reference may take a replica of its object. This says what to do if the heap is too full.
enum class IfNoRoom : uint8_t {
  Overdraw,  // Go beyond the heap's maximum: for accesses that cannot fail.
  Throw,     // Collect as an allocation would, and then leave an OutOfMemoryError pending.
  GiveUp,    // For compiled code, which leaves the access to the interpreter.
};

// Supplies the slow path of the guard that runs before each access (the fast path is gc::isOpen).
//
// Invariant: whoever closes an object completes a handshake before relying on it. So an open object stays usable
// until the thread's next poll or call. An acquire action ends that too, so that what another thread closed is seen.
class Guard {
 public:
  // May block and collect. Returns with the bytes open, having not polled since. At most a chunk is asked for.
  // False if there was no room.
  virtual bool open(Thread& thread, Handle object, size_t offset, size_t bytes, gc::Access access,
                    IfNoRoom ifNoRoom) = 0;

  // A hint that all these bytes will be wanted. Never blocks or collects.
  virtual void prefetch(Object* /*object*/, size_t /*offset*/, size_t /*bytes*/, gc::Access /*access*/) {}
  // These three run while the world is stopped.
  virtual void prepareForCollection(gc::Effort effort) = 0;
  virtual void visitRoots(gc::RootVisitor& visitor) = 0;
  virtual void sweep(gc::WeakVisitor& /*visitor*/) {}

 protected:
  ~Guard() = default;
};

inline void applyWatch(Object* object, size_t bytes, gc::Access access) {
  if (runConfig().barriers.watch != nullptr &&
      (object->status().load(std::memory_order_relaxed) & gc::kSideRecordBit) != 0) {
    runConfig().barriers.watch(object, bytes, access);
  }
}

inline void markCard(const void* slot) { gc::markCard(runConfig().barriers.cardTableBias, addressOf(slot)); }

}  // namespace ferry::vm
