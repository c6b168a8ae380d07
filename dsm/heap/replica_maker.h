// Finds room in this node's heap for the replicas of other nodes' objects. How hard it tries depends on who asks: the
// thread that handles frames can neither throw nor wait for another node, and a thread of the program can do both.
//
// Each function returns the replica that is here already, if any. All may collect, and take the shared heap's lock.
#pragma once

#include <mutex>

#include "dsm/heap/marshalling.h"

namespace ferry::dsm {

class ReplicaMaker {
 public:
  ReplicaMaker(std::mutex& mutex, SharedObjects& objects, AbsentReferences& absent)
      : mutex_(mutex), objects_(objects), absent_(absent) {}

  // For an object that no thread has asked for yet. Null unless the heap has room to spare.
  vm::Handle makeSpare(vm::Thread& thread, const Reference& reference);
  // The same for many. Those that are here stay until the handles go and Groups::releaseAll is called.
  void makeSpares(vm::Thread& thread, std::span<const Reference> references);
  // All that the roster lists, which stay likewise. False if there is no room to spare, unless they cannot be refused.
  bool makeMembers(vm::Thread& thread, UnitId group, const Roster& roster, bool mustSucceed);
  // For an object that a thread wants. Null if there is no room without more than a routine collection.
  vm::Handle tryToMake(vm::Thread& thread, const Reference& reference);
  // After all that an allocation would try, which includes a collection of all nodes.
  vm::Result<vm::Handle> makeOrThrow(vm::Thread& thread, const Reference& reference);
  // It overdraws the heap if it must.
  vm::Handle makeAnyway(vm::Thread& thread, const Reference& reference);
  // The same for a small object. For a large one, there may be a stand-in instead.
  vm::Handle makeForParcel(vm::Thread& thread, const Reference& reference);

  static bool isLargeArray(const Reference& reference);
  // After each local collection.
  void noteHeapSize(size_t usedBytes) { heldBytes_ = usedBytes; }

 private:
  // `allocate(bytes)` returns zeroed memory, or 0.
  template <typename Allocate>
  vm::Handle make(vm::Thread& thread, const Reference& reference, Allocate allocate);
  bool hasRoomToSpare(size_t bytes) const;
  Address allocateQuickly(vm::Thread& thread, size_t bytes);
  Address allocateAnyway(vm::Thread& thread, size_t bytes);

  std::mutex& mutex_;
  SharedObjects& objects_;
  AbsentReferences& absent_;
  std::atomic<size_t> heldBytes_ = 0;  // What survived the last collection, and the replicas made since.
  std::atomic<size_t> lentBytes_ = 0;  // Since the last call of makeOrThrow.
};

}  // namespace ferry::dsm
