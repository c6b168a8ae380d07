// Sends classes ahead of the objects that need them. A node describes a class to each worker once, in front of the
// first message that mentions it, so that the receiver never has to ask or to run a class loader.
#pragma once

#include "dsm/heap/marshalling.h"

namespace ferry::dsm {

class ClassTransfer {
 public:
  ClassTransfer(NodeId nodes, SharedObjects& objects) : objects_(objects), peers_(nodes) {}

  // What the peer lacks of these classes and of all that they depend on. The caller has the shared heap's lock.
  ClassShipment shipmentFor(NodeId peer, std::span<const uint32_t> classIds);

  // Every node is unloading these, and the master will give their classes' ids to others.
  void forget(const std::unordered_set<vm::Loader*>& dead);

  // Imports a shipment, and may collect. Returns the classes that are initialised, which the caller marks so
  // once the message's notices have been applied.
  static std::vector<vm::Class*> learn(vm::Thread& thread, ClassShipment shipment, const ReplicaFinder& replicaOf);

 private:
  struct Peer {
    std::vector<bool> knowsClass;
    size_t knownLinkers = 0;
  };

  void addMissing(Peer& peer, const vm::Class* type, std::vector<const vm::Class*>& missing);
  ShippedClass ship(const vm::Class& type);

  SharedObjects& objects_;
  std::vector<Peer> peers_;
};

}  // namespace ferry::dsm
