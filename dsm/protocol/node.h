// One node's share of the shared heap, as a state machine: an event goes in, and calls to the Host come out. It has no
// sockets, threads or clock, and never looks inside an object. docs/internals/protocols.md gives the rules, R1 to R11,
// and says how each event and each call to the Host maps onto the VM.
//
// Say that a thread on node 1 reads an object which node 2 has written, and whose directory is on node 0:
//
//   node 1   fault(thread, unit, read)   sends a Request to the directory
//   node 0   receive(Request)            sends a Forward to the owner
//   node 2   receive(Forward)            sends a ReadReply with a Copy
//   node 1   receive(ReadReply)          has the Host install the copy and resume the thread
//
// The caller serializes events. None of them blocks: a thread that must wait does so afterwards, until Host::resume.
// An access that passes its guard, a monitor whose token is Here, an acquire, and exporting an object are not events.
#pragma once

#include "dsm/protocol/collection.h"
#include "dsm/protocol/directory.h"
#include "dsm/protocol/relay.h"
#include "dsm/protocol/threads.h"
#include "dsm/protocol/tokens.h"

namespace ferry::dsm {

class Node {
 public:
  Node(NodeId self, const Config& config, Host& host);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  // --- From the network and the timer. ---

  // The host has first made a replica of each object that the messages' copies are of, or left the copy out: the
  // object of one that was asked for is always here. Throws MalformedFrame at a message that makes no sense.
  void receive(NodeId from, std::span<const Message> frame);
  // Spreads notices and clocks, so that tables empty and a thread that polls a plain field sees it change.
  void heartbeat();
  // Sends the host's own message. What happened before it here is visible after it there.
  // Copies of the enclosures go with it, or of those that are ready: it never waits.
  void post(NodeId to, Bytes payload, std::span<const UnitId> enclosures = {});
  // A post that names no object and has no notices to carry needs no Message. If this returns true, the host sends its
  // bytes as they are, in order with the messages, and the peer's host counts them in.
  bool tryBarePost(NodeId to);
  void receiveBarePost();
  // Spares the peer a read fault on an object that a post is about to name. Returns what the answer to that fault would
  // bring, which is ready to be enclosed after the next handshake.
  // A post that takes the place of a token can bring the token's updates too, and pass on copies (see relay.h).
  // A copy of a strong unit costs its next writer a round trip, so it goes only if the peer is sure to read it.
  enum class Enclosures : uint8_t { Named, WithUpdates, EvenStrong };
  std::vector<UnitId> prepareEnclosures(NodeId peer, std::span<const UnitId> objects,
                                        Enclosures which = Enclosures::Named);

  // --- Accesses. ---

  // The guard was closed. Once resumed, the thread calls faultDone, and then makes its access without polling and
  // without testing the guard again. The unit may be closed at once, but its data stays until the thread's next poll.
  void fault(ThreadId thread, UnitId unit, Access access);
  void faultDone(UnitId unit);
  // A hint that a thread will write these chunks of an array.
  void prefetch(UnitId first, size_t chunks);
  // A hint that no other node needs these units, so that they may be opened for writing.
  void reclaim(std::span<const UnitId> units);
  // A hint that a thread is waiting for a plain field or element to change.
  void askForNews();
  void handshakeDone();
  // For a synchronizing write to a shared object, a start or wake-up of a thread, and an exit from a shared monitor
  // that no local thread is about to enter (R1). It can be skipped unless releaseHasWork, which changes only in an
  // event, and is never true under a lazy protocol. The thread does not wait; tokens do.
  void release();
  bool releaseHasWork() const { return propagation_.releaseHasWork(); }

  // --- Monitors. The thread holds the local monitor. ---

  // It has just taken it, and found the token Away.
  void acquireToken(ThreadId thread, UnitId object);
  // It is about to exit or wait, and found the token Wanted. `isContendedHere` promises that a local thread will enter.
  void offerToken(UnitId object, bool isContendedHere);
  // It has removed this thread from the wait set.
  void notify(Waiter waiter);

  // --- Threads whose Thread object is shared. Joining is a wait on that object, as in the JDK. ---

  void startThread(UnitId thread, NodeId place, Bytes reference);
  void unpark(UnitId thread);
  void interrupt(UnitId thread);
  // A thread moves in a post. First the host there takes its signals, and then the host here gives them up.
  void threadArrives(UnitId thread) { threads_.arrive(thread); }
  void threadLeaves(UnitId thread, NodeId destination) { threads_.leave(thread, destination); }

  // --- Collections. ---

  // Is the unit's object a root of a local collection?
  bool mustKeep(UnitId unit) const;
  // If not, a collection does not follow the unit's references, and clears them.
  bool hasContents(UnitId unit) const;
  // After a local collection, for the replicas that it freed.
  void forget(const std::function<bool(UnitId)>& wasFreed);
  // The same in a time that depends on these alone. Their records stay until the next call of the above.
  void forget(std::span<const UnitId> freed);
  // While marking: gives up a copy that no thread is about to use, so that what it refers to need not be kept.
  void discardCopy(UnitId unit);
  // Asks for a cluster-wide collection. Host::resumeThreads tells of its end.
  void collect(bool clearsSoftReferences = false);
  // Has any node asked that of the present one? The same on all nodes, from before the first trace.
  bool clearsSoftReferences() const { return collection_.clearsSoftReferences(); }
  void threadsStopped();

  // --- For statistics and tests. ---

  // Null if the unit is as it was exported, or unknown here.
  const Record* recordOf(UnitId unit) const { return context_.records.find(unit); }
  bool isMergerOf(UnitId unit) const { return merges_.isMergerOf(unit); }
  size_t recordCount() const { return context_.records.size() + threads_.size(); }
  size_t noticeCount() const { return context_.notices.size(); }
  // The state that grows with the number of shared objects.
  size_t metadataBytes() const;
  // Nothing is asked for, queued or awaited.
  bool isIdle() const;

 private:
  bool hasUnmergedPart(UnitId unit) const { return merges_.isMergerOf(unit) || drafts_.twinOf(unit) != nullptr; }
  bool isPlausible(const Copy& copy);
  bool mustSeeEarlierWrites(const Message& message);
  void forgetDead(const std::function<bool(UnitId)>& isDead);
  void noteRelease();
  void dispatch(NodeId from, const Body& body);
  void sendAndSettle(NodeId to, Body body);
  // Ends every event.
  void settle();

  Context context_;
  Directory directory_{context_};
  Threads threads_{context_};
  Adaptation adaptation_{context_};
  Prefetcher prefetcher_{context_, adaptation_};
  Replicas replicas_{context_, prefetcher_};
  Propagation propagation_{context_, replicas_};
  Relay relay_{context_};
  Drafts drafts_{context_, replicas_};
  Merges merges_{context_, replicas_, drafts_};
  Faults faults_{context_, replicas_, propagation_, drafts_, merges_, adaptation_, prefetcher_};
  Tokens tokens_{context_, propagation_};
  Collection collection_{context_, replicas_, faults_,
                         drafts_,  tokens_,   [this](const auto& isDead) { forgetDead(isDead); }};
  uint64_t heartbeats_ = 0;
};

}  // namespace ferry::dsm
