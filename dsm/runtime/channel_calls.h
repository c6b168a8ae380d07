// The calls of ferry.ClusterExchange. Each turns a blocking call into events of the Exchange and a wait, and adds what
// the state machine lacks: a clock, interrupts, and the collector's word that a channel has been dropped.
#pragma once

#include "dsm/runtime/carriers.h"
#include "vm/native/native_registry.h"

namespace ferry::dsm {

class ChannelCalls {
 public:
  ChannelCalls(const vm::Cluster& cluster, const channels::Config& config, SharedHeap& heap, Mesh& mesh,
               std::chrono::microseconds spin);

  static void bindNatives(vm::NativeRegistry& natives);
  Carriers& carriers() { return carriers_; }
  ChannelPort& port() { return port_; }

 private:
  struct Call;
  class Pause;

  // The natives. A result of type int32_t is a Status negated, unless that is Done.
  // Of an end with room for so many values, or of a range of so many ends.
  template <auto Issue>
  static vm::Result<int64_t> newAddress(vm::Thread& thread, vm::Handle type, int32_t size);
  static void abandonAfter(vm::Thread& thread, vm::Handle channel, int64_t address);
  static int32_t carries(vm::Thread& thread, int64_t address, vm::Handle type);
  static void bindFaultingAddress(vm::Thread& thread, int32_t capacity);
  static int32_t put(vm::Thread& thread, int64_t address, vm::Handle message, int64_t nanos);
  static vm::Result<vm::Handle> take(vm::Thread& thread, int64_t address, int64_t nanos);
  static int32_t peek(vm::Thread& thread, vm::Handle addresses, int64_t nanos);
  static int32_t request(vm::Thread& thread, int64_t address, int32_t verb, int32_t node, vm::Handle service);
  static int32_t nextNodeInTurn();

  // With no time it is urgent.
  channels::Reply call(vm::Thread& thread, channels::Request request, int64_t nanos = vm::kForever);
  channels::Status sendForService(vm::Thread& thread, const channels::Task& task, const channels::Letter& letter);
  void awaitOwnOutbox(vm::Thread& thread, size_t tolerated);
  void stopWatching(vm::Thread& thread, channels::Address address);
  void abandonDead(vm::Thread& thread, bool wasFullCollection);

  static inline ChannelCalls* instance = nullptr;

  Carriers carriers_;
  ChannelPort port_;
  std::atomic<uint32_t> servicesPlaced_ = 0;
  // The ends opened here that are to go with their Channel, and a weak root of that. Under the port's lock.
  std::unordered_map<channels::Address, Object**> watched_;
  uint64_t collectionsAtLastLook_ = 0;
  size_t watchedAfterCollection_ = 0;
};

}  // namespace ferry::dsm
