#include "dsm/heap/class_transfer.h"

#include <algorithm>

#include "dsm/heap/class_import.h"
#include "vm/loading/method_handles.h"
#include "vm/support/id_table.h"

namespace ferry::dsm {
namespace {

// A class follows those that it depends on.
void checkIds(const ClassDescription& description) {
  auto isId = [](uint32_t id) { return id < vm::kIdLimit; };
  require(description.id != 0 && isId(description.id) && isId(description.loaderId) && isId(description.subloaderId));
  require(isId(description.nestHostId) && std::ranges::all_of(description.methodIds, isId));
  for (uint32_t id : {description.superId, description.componentId}) knownClass(id);
  for (uint32_t id : description.interfaceIds) require(knownClass(id) != nullptr);
}

}  // namespace

void ClassTransfer::addMissing(Peer& peer, const vm::Class* type, std::vector<const vm::Class*>& missing) {
  if (type == nullptr) return;
  if (type->id >= peer.knowsClass.size()) peer.knowsClass.resize(2 * type->id);
  if (peer.knowsClass[type->id]) return;
  peer.knowsClass[type->id] = true;
  addMissing(peer, type->super, missing);
  addMissing(peer, type->component, missing);
  if (type->isHidden) addMissing(peer, type->nestHost, missing);
  for (const vm::Class* interface : type->interfaces) addMissing(peer, interface, missing);
  missing.push_back(type);
}

ShippedClass ClassTransfer::ship(const vm::Class& type) {
  return {ClassDescription::of(type), type.isInitialized(), referenceTo(type.mirror().get(), objects_),
          referenceTo(type.statics().get(), objects_), referenceTo(type.loader->object().get(), objects_)};
}

ClassShipment ClassTransfer::shipmentFor(NodeId node, std::span<const uint32_t> classIds) {
  if (node == kMaster || classIds.empty()) return {};
  Peer& peer = peers_[node];
  std::vector<const vm::Class*> missing;
  if (peer.knowsClass.empty()) {
    for (const vm::Class* type : coreClasses(*vm::Thread::current())) addMissing(peer, type, missing);
  }
  for (uint32_t id : classIds) addMissing(peer, &vm::Class::byId(id), missing);
  for (size_t next = 0; next < missing.size(); next++) {
    if (vm::Handle loader = missing[next]->loader->object()) addMissing(peer, &vm::classOf(loader), missing);
  }
  ClassShipment shipment;
  for (auto [id, linker] : vm::mastersLinkers(peer.knownLinkers)) {
    shipment.linkers.push_back({id, linker->name(), linker->descriptor()});
  }
  peer.knownLinkers += shipment.linkers.size();
  for (const vm::Class* type : missing) shipment.classes.push_back(ship(*type));
  return shipment;
}

void ClassTransfer::forget(const std::unordered_set<vm::Loader*>& dead) {
  for (vm::Loader* loader : dead) {
    for (const vm::Class* type : loader->definedClasses()) {
      for (Peer& peer : peers_) {
        if (type->id < peer.knowsClass.size()) peer.knowsClass[type->id] = false;
      }
    }
  }
}

std::vector<vm::Class*> ClassTransfer::learn(vm::Thread& thread, ClassShipment shipment,
                                             const ReplicaFinder& replicaOf) {
  require(vm::isWorker() || (shipment.classes.empty() && shipment.linkers.empty()));
  std::vector<std::pair<vm::Class*, const ShippedClass*>> arrivals;
  std::vector<vm::Class*> initialized;
  for (ShippedClass& shipped : shipment.classes) {
    checkIds(shipped.description);
    vm::Class* type = vm::Class::idTable()[shipped.description.id];  // Another node may have sent it too.
    if (type == nullptr) {
      type = &importClass(thread, std::move(shipped.description));
      arrivals.emplace_back(type, &shipped);
    }
    if (shipped.isInitialized) initialized.push_back(type);
  }
  // Only now, since these objects may be of any of the classes.
  for (auto [type, shipped] : arrivals) {
    type->mirrorRoot = replicaOf(shipped->mirror).get();
    type->staticsRoot = replicaOf(shipped->statics).get();
    type->loader->adopt(replicaOf(shipped->loader));
  }
  for (auto [type, shipped] : arrivals) publishImportedClass(thread, *type);
  for (auto [id, name, descriptor] : shipment.linkers) vm::learnMastersLinker({id, vm::findLinker(name, descriptor)});
  return initialized;
}

}  // namespace ferry::dsm
