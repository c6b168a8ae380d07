// One simulated process: a Node, and as much of a VM around it as the Host interface needs.
#pragma once

#include <map>
#include <set>

#include "dsm/protocol/node.h"
#include "tests/unit/dsm/simulator/thread.h"

namespace ferry::dsm::sim {

enum class TokenState : uint8_t { Here, Wanted, Away };

struct Monitor {
  TokenState token = TokenState::Away;
  ThreadId holder = 0;
  unsigned contenders = 0;
  std::vector<Waiter> waitSet;
};

struct GuardBits {
  Permission permission = Permission::None;
  bool strong = false;
  Version version = 0;  // When the invariants were last checked.
};

struct Replica {
  std::vector<Cell> cells;
  std::vector<GuardBits> guards;  // One for each unit.
  Monitor monitor;
};

class FakeVm final : public Host {
 public:
  FakeVm(Simulator& simulator, NodeId id);

  // Runs one event of the Node, then checks the invariants.
  template <typename Event>
  void event(Event run) {
    run(node);
    afterEvent();
  }

  void receive(NodeId from, std::vector<Message> frame);
  void collectLocally();

  void create(Ref object);
  // It is a failure if the object was freed here. Only globals are found again.
  Replica& replica(Ref object);
  // For a reference that a thread has loaded. If there was no room for its replica when it came, there is now.
  void claim(Ref object);
  // As a Finalizer that this node owns does, though the object need not be here.
  void registerFinalizer(Ref object) { finalizable_.insert(object); }
  GuardBits& guardOf(UnitId unit);
  bool isOpen(Ref object, UnitId unit, Access access);
  static Bytes referenceTo(Ref object);

  void spawn(Ref object, Code code, const VectorClock& clock);
  void threadEnded(Thread& thread);
  void noteThreadPolled();
  void wakeAll();

  Simulator& simulator;
  const NodeId id;
  Node node;
  std::map<Ref, Replica> heap;
  std::vector<Bytes> delivered;
  bool isStopped = false;
  size_t globalCollections = 0;
  size_t softClearings = 0;

 private:
  void send(NodeId to, std::span<const Message> messages) override;
  void deliver(NodeId from, const Bytes& payload) override;
  void resume(ThreadId thread) override;
  bool holds(UnitId unit) override;
  void setGuard(UnitId unit, Permission permission, bool strong) override;
  void startHandshake() override;
  Bytes snapshot(UnitId unit) override;
  void install(UnitId unit, const Bytes& contents) override;
  bool hasVolatileField(UnitId unit) override;
  UnitShape shapeOf(UnitId unit) override;
  size_t bytesOf(UnitId unit) override;
  std::vector<UnitId> successorsOf(UnitId unit) override;
  bool tryRecallToken(UnitId object) override;
  std::vector<Waiter> surrenderToken(UnitId object) override;
  void acceptToken(UnitId object, const std::vector<Waiter>& waitSet) override;
  void wakeWaiter(ThreadId thread) override;
  void signalThread(const SignalForward& signal) override;
  void stopThreads() override;
  std::vector<UnitId> traceRoots() override;
  std::vector<UnitId> traceFrom(std::span<const UnitId> units) override;
  std::vector<UnitId> takeWeaklyHeld() override { return std::exchange(weaklyHeld_, {}); }
  void judge() override;
  std::vector<UnitId> revive() override { return trace(due_); }
  void sweep() override;
  void resumeThreads() override;

  void afterEvent();
  bool isThread(ThreadId thread) const;
  void import(Ref object);
  bool importIfRoom(Ref object);
  bool import(const Copy& copy);
  std::span<Cell> cellsOf(UnitId unit);
  Monitor& monitorOf(UnitId object);
  std::vector<Ref> threadRoots() const;
  std::vector<UnitId> trace(std::vector<Ref> frontier);

  std::vector<Thread*> threads_;  // Those that have not ended.
  std::vector<UnitId> changed_;   // In this event.
  std::set<Ref> traced_;
  std::set<Ref> absent_;  // Those that have ever found no room.
  std::set<Ref> finalizable_;
  std::vector<UnitId> weaklyHeld_;
  std::vector<Ref> due_;
  bool owesHandshake_ = false;
  bool owesStop_ = false;
};

}  // namespace ferry::dsm::sim
