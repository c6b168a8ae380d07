// Moves a thread to another node. There its proxy takes the frames and becomes the thread, and the OS thread that it
// leaves becomes its proxy. So it keeps one OS thread on each node, which is all that native code can see.
//
//   here    calls `prepare` with the frames        there   pushes them, and takes the thread's signals; or refuses
//   here    passes signals on, and hands over      there   runs the frames
//
// Invariant: until `prepare` has succeeded, nothing has changed here, and the thread can go on as if never asked.
#pragma once

#include "dsm/balance/migration_policy.h"
#include "dsm/heap/raw_memory.h"
#include "dsm/runtime/remote_calls.h"
#include "dsm/runtime/thread_placer.h"
#include "vm/code/lifting.h"

namespace ferry::dsm {

// Both are called on the thread itself, while it is not a proxy.
class MoveListener {
 public:
  virtual void threadHasArrived(vm::Thread& thread) = 0;
  virtual void threadIsLeaving(vm::Thread& thread) = 0;

 protected:
  ~MoveListener() = default;
};

class ThreadMover {
 public:
  ThreadMover(SharedHeap& heap, RawMemory& raw, RemoteCalls& calls, ThreadPlacer& placer, MoveListener& listener);

  // At a lift point. As vm::Cluster::tryMove.
  bool tryMove(vm::Thread& thread, NodeId target, MoveReason reason);

 private:
  bool awaitsMemoryFault(vm::Thread& thread);
  static void prepare(vm::Thread& proxy, vm::Parcel& arguments, vm::Parcel& results);
  static void takeOver(vm::Thread& proxy, vm::Parcel& arguments, vm::Parcel& results);
  void handOver(vm::Thread& thread, NodeId target);

  static inline ThreadMover* instance = nullptr;

  SharedHeap& heap_;
  RawMemory& raw_;
  RemoteCalls& calls_;
  ThreadPlacer& placer_;
  MoveListener& listener_;
};

}  // namespace ferry::dsm
