#include "dsm/heap/class_courier.h"

#include <numeric>

#include "vm/runtime/class_import.h"
#include "vm/runtime/method_handles.h"

namespace ferry::dsm {
namespace {

struct Arrival {
  vm::Class* type;
  Reference mirror;
  Reference statics;
  Reference loader;
};

// Hands each number of a description to a function that writes or reads it.
template <typename Description, typename Code>
void codeNumbers(Description& description, Code code) {
  code(description.id);
  code(description.loaderId);
  code(description.annexId);
  code(description.loaderIsPartOfJdk);
  code(description.basicType);
  code(description.isHidden);
  code(description.honoursVmAnnotations);
  code(description.superId);
  code(description.componentId);
  code(description.nestHostId);
}

vm::ClassDescription readDescription(Reader& in) {
  vm::ClassDescription description;
  codeNumbers(description, [&]<typename T>(T& value) { value = static_cast<T>(in.number()); });
  description.name = in.text();
  description.interfaceIds = in.numbers();
  description.methodIds = in.numbers();
  std::partial_sum(description.methodIds.begin(), description.methodIds.end(), description.methodIds.begin());
  ByteSpan bytes = in.block();
  description.bytes.assign(bytes.begin(), bytes.end());
  return description;
}

}  // namespace

void ClassCourier::require(Peer& peer, const vm::Class* type, std::vector<const vm::Class*>& missing) {
  if (type == nullptr) return;
  if (type->id >= peer.knowsClass.size()) peer.knowsClass.resize(2 * type->id);
  if (peer.knowsClass[type->id]) return;
  peer.knowsClass[type->id] = true;
  require(peer, type->super, missing);
  require(peer, type->component, missing);
  if (type->isHidden) require(peer, type->nestHost, missing);
  for (const vm::Class* interface : type->interfaces) require(peer, interface, missing);
  missing.push_back(type);
}

void ClassCourier::write(const vm::Class& type, Writer& out) {
  vm::ClassDescription description = vm::ClassDescription::of(type);
  codeNumbers(description, [&](auto value) { out.number(static_cast<uint64_t>(value)); });
  out.text(description.name);
  out.numbers(description.interfaceIds);
  std::adjacent_difference(description.methodIds.begin(), description.methodIds.end(), description.methodIds.begin());
  out.numbers(description.methodIds);
  out.block(description.bytes);
  out.number(type.isInitialized() ? 1 : 0);
  for (vm::Handle object : {type.mirror(), type.statics(), type.loader->object()}) {
    Reference::to(object.get(), objects_).write(out);
  }
}

void ClassCourier::describe(NodeId node, std::span<const uint32_t> classIds, Writer& out) {
  std::vector<const vm::Class*> missing;
  std::vector<vm::LinkerId> linkers;
  if (node != kMaster && !classIds.empty()) {
    Peer& peer = peers_[node];
    if (peer.knowsClass.empty()) {
      for (const vm::Class* type : vm::coreClasses(*vm::Thread::current())) require(peer, type, missing);
    }
    for (uint32_t id : classIds) require(peer, &vm::Class::byId(id), missing);
    for (size_t next = 0; next < missing.size(); next++) {
      if (vm::Handle loader = missing[next]->loader->object()) require(peer, &vm::classOf(loader), missing);
    }
    linkers = vm::mastersLinkers(peer.knownLinkers);
    peer.knownLinkers += linkers.size();
  }
  out.number(missing.size() << 1 | (linkers.empty() ? 0 : 1));
  for (const vm::Class* type : missing) write(*type, out);
  if (linkers.empty()) return;
  out.number(linkers.size());
  for (auto [id, linker] : linkers) {
    out.number(id);
    out.text(linker->name());
    out.text(linker->descriptor());
  }
}

void ClassCourier::forget(const std::unordered_set<vm::Loader*>& dead) {
  for (vm::Loader* loader : dead) {
    for (const vm::Class* type : loader->definedClasses()) {
      for (Peer& peer : peers_) {
        if (type->id < peer.knowsClass.size()) peer.knowsClass[type->id] = false;
      }
    }
  }
}

std::vector<vm::Class*> ClassCourier::learn(vm::Thread& thread, Reader& in, const ReplicaMaker& replicaOf) {
  uint64_t counts = in.number();
  std::vector<Arrival> arrivals;
  std::vector<vm::Class*> initialized;
  for (size_t left = counts >> 1; left > 0; left--) {
    vm::ClassDescription description = readDescription(in);
    vm::Class* known = vm::Class::idTable()[description.id];  // Another node may have sent it too.
    vm::Class* type = known != nullptr ? known : &vm::importClass(thread, std::move(description));
    if (in.number() != 0) initialized.push_back(type);
    Arrival arrival{type, Reference::read(in), Reference::read(in), Reference::read(in)};
    if (known == nullptr) arrivals.push_back(arrival);
  }
  // Only now, since these objects may be of any of the classes.
  for (const Arrival& arrival : arrivals) {
    arrival.type->mirrorRoot = replicaOf(arrival.mirror).get();
    arrival.type->staticsRoot = replicaOf(arrival.statics).get();
    arrival.type->loader->adopt(replicaOf(arrival.loader));
  }
  for (const Arrival& arrival : arrivals) vm::publishImportedClass(thread, *arrival.type);
  for (size_t left = (counts & 1) != 0 ? in.number() : 0; left > 0; left--) {
    auto id = static_cast<uint32_t>(in.number());
    std::string_view name = in.text();
    vm::learnMastersLinker({id, vm::findLinker(name, in.text())});
  }
  return initialized;
}

}  // namespace ferry::dsm
