// Calls of procedures on another node, which is nearly always the master.
//
// A thread has one identity on all nodes. On its home node it is an OS thread, and on each other node that it calls it
// has a proxy, an OS thread that makes all its calls there and ends with it. So a call may block, a native library sees
// one thread where the program has one, and a class that the thread is initialising knows it again. Calls nest: one
// that comes back to a node where the thread is waiting for an answer is run by the waiting OS thread.
//
// Invariant: of a thread and its proxies, only one runs at a time. So a mailbox never holds more than one message.
#pragma once

#include <map>
#include <set>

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
  // The current thread will make no more calls.
  void dismissProxies();

  void receive(vm::Thread& thread, NodeId from, vm::Parcel& parcel);
  void tick();

 private:
  using Kind = ParcelKind;

  struct Identity {
    uint64_t serial;  // Never used again, so that a late dismissal cannot hit another thread's proxy.
    NodeId home;

    auto operator<=>(const Identity&) const = default;
  };

  // Follows the parcel's own bytes. The last object is the caller's Thread, or what the call threw.
  struct Envelope {
    Identity thread;
    uint32_t procedure;
    Kind kind;
  };

  // A parcel between two OS threads of this node. Its objects are global roots.
  struct Message {
    static Message of(const Envelope& envelope, vm::Parcel parcel);
    vm::Parcel open(vm::Thread& thread);

    Envelope envelope;
    vm::Parcel parcel;
  };

  // Of one thread, or one proxy.
  struct Mailbox {
    explicit Mailbox(Identity thread) : thread(thread) {}

    const Identity thread;
    std::set<NodeId> calledNodes;
    // These are under the mutex.
    std::optional<Message> message;
    unsigned openCalls = 0;
    ThreadId caller = 0;    // Waits for the network while there are any.
    vm::Permit endsIdling;  // A proxy waits for this while there are none.
  };

  // The system may refuse a thread for a while, as when a program starts threads until it fails and then ends them.
  struct RefusedProxy {
    std::shared_ptr<Mailbox> mailbox;
    int64_t deadlineNanos;
  };

  Mailbox& ownMailbox();
  void send(NodeId to, const Envelope& envelope, vm::Parcel parcel, vm::Handle last);
  Envelope takeEnvelope(vm::Parcel& parcel);
  void deliver(Message message);
  std::optional<Message> takeMessage(Mailbox& mailbox);
  void serve(vm::Thread& thread, Message call);
  bool startProxy(const std::shared_ptr<Mailbox>& mailbox);
  void runProxy();

  static inline thread_local std::shared_ptr<Mailbox> ownMailbox_;

  SharedHeap& heap_;
  Waits& waits_;
  HeapListener& listener_;
  std::mutex mutex_;
  uint64_t nextSerial_ = 0;
  std::map<Identity, std::shared_ptr<Mailbox>> mailboxes_;
  std::vector<RefusedProxy> refusedProxies_;
};

}  // namespace ferry::dsm
