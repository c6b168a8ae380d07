// Calls of procedures on another node, which is nearly always the master.
//
// The calling thread gets a proxy there, a thread that makes all its calls and ends with it. So a call may block,
// a native library sees one thread where the program has one, and a class that the thread is initialising knows it
// again.
#pragma once

#include <map>

#include "dsm/heap/shared_heap.h"
#include "dsm/runtime/parcel_kind.h"

namespace ferry::dsm {

class RemoteCalls {
 public:
  RemoteCalls(SharedHeap& heap, Waits& waits, HeapListener& listener)
      : heap_(heap), waits_(waits), listener_(listener) {}

  // As in vm::Cluster.
  vm::Parcel call(vm::Thread& thread, NodeId target, uint32_t procedure, const vm::Parcel& arguments);
  void tell(uint32_t procedure, const vm::Parcel& arguments);
  // The thread will make no more calls.
  void dismissProxies(vm::Thread& thread);

  void receive(vm::Thread& thread, NodeId from, vm::Parcel& parcel);

 private:
  using Kind = ParcelKind;

  // Follows the parcel's own bytes. The last object is the caller's Thread, or what the call threw.
  struct Envelope {
    uint32_t procedure;
    ThreadId caller;
    Kind kind;
  };

  // A parcel between two threads of this node. Its objects are global roots.
  struct Letter {
    static Letter of(const Envelope& envelope, vm::Parcel parcel);
    vm::Parcel open(vm::Thread& thread);

    Envelope envelope;
    vm::Parcel parcel;
  };

  struct Proxy {
    vm::Permit hasMail;
    std::optional<Letter> mail;
  };

  void send(NodeId to, const Envelope& envelope, vm::Parcel parcel, vm::Handle last);
  void passToProxy(NodeId from, Letter letter);
  void actFor(NodeId node, Proxy& proxy);
  Letter awaitMail(vm::Thread& thread, Proxy& proxy);

  SharedHeap& heap_;
  Waits& waits_;
  HeapListener& listener_;
  std::mutex mutex_;
  std::map<std::pair<NodeId, ThreadId>, std::shared_ptr<Proxy>> proxies_;
  std::map<ThreadId, Letter> answers_;
};

}  // namespace ferry::dsm
