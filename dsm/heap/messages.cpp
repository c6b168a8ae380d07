// The shared heap's frames: [ FrameKind::Protocol | the classes that the receiver lacks | Messages ], or
// [ FrameKind::BarePost | the bytes of a parcel ].

#include <fmt/format.h>

#include <algorithm>

#include "dsm/heap/event.h"
#include "dsm/protocol/wire.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/class_unloading.h"
#include "vm/runtime/closed_kinds.h"
#include "vm/runtime/collection.h"
#include "vm/support/events.h"

namespace ferry::dsm {
namespace {

template <typename Visit>
void forEachCargo(const Message& message, Visit visit) {
  for (const Copy& copy : message.copies) visit(copy.contents);
  std::visit(
      [&](const auto& body) {
        if constexpr (requires { body.payload; }) visit(body.payload);
        if constexpr (requires { body.reference; }) {
          if (!body.reference.empty()) visit(body.reference);
        }
      },
      message.body);
}

}  // namespace

SharedHeap::SharedHeap(NodeId self, const Config& config, bool ranksTraffic, Waits& waits, RawMemory& raw,
                       HeapListener& listener)
    : self_(self), config_(config), waits_(waits), raw_(raw), listener_(listener), traffic_(objects_, ranksTraffic) {}

void SharedHeap::send(NodeId to, std::span<const Message> messages) {
  std::vector<uint32_t> classIds;
  auto addClasses = [&](const Bytes& cargo) {
    std::ranges::copy(Cargo::classIdsIn(cargo), std::back_inserter(classIds));
  };
  for (const Message& message : messages) forEachCargo(message, addClasses);
  frame_.bytes.assign(1, static_cast<uint8_t>(FrameKind::Protocol));
  courier_.shipmentFor(to, classIds).write(frame_);
  for (const Message& message : messages) encode(message, frame_.bytes);
  messageTrace_.noteSent(to, messages);
  traffic_.noteFrame(to, messages, frame_.bytes.size());
  raw_.sendAfterWrites(to, frame_.bytes);
}

// Only the thread that is handling a frame adds replicas, so none can appear while this one allocates.
vm::Handle SharedHeap::replicaOf(vm::Thread& thread, const Reference& reference) {
  if (reference.isNull()) return {};
  {
    std::scoped_lock lock(mutex_);
    if (Object* known = objects_.find(reference.id)) return thread.root(known);
  }
  const vm::Hub& hub = hubOf(reference);
  bool isInstance = hub.shape == gc::Shape::Instance;
  size_t bytes = isInstance ? hub.instanceBytes : gc::arrayBytes(hub.elementShift, reference.length);
  vm::announceClosing(hub);
  vm::settleClosings(thread);
  Address memory = vm::allocateFromBuffer(thread, bytes);
  if (memory == 0) memory = vm::allocateSlowly(thread, bytes);
  if (memory == 0) {
    listener_.fail(fmt::format("node {} has no room for a shared {} of {} bytes; raise -Xmx", self_,
                               vm::sourceTypeName(hub.type->descriptor()), bytes));
  }
  Object* replica = isInstance ? Object::format(memory, hub) : Object::formatArray(memory, hub, reference.length);
  std::scoped_lock lock(mutex_);
  objects_.adopt(replica, reference.id, reference.hash);
  return thread.root(replica);
}

void SharedHeap::receive(vm::Thread& thread, NodeId from, ByteSpan frame) {
  try {
    bool isBare = static_cast<FrameKind>(frame[0]) == FrameKind::BarePost;
    isBare ? receiveBarePost(thread, from, frame.subspan(1)) : receiveMessages(thread, from, frame.subspan(1));
  } catch (const MalformedFrame& error) {
    listener_.fail(fmt::format("node {} sent {}", from, error.what()));
  }
  attend(thread);
}

void SharedHeap::receiveMessages(vm::Thread& thread, NodeId from, ByteSpan bytes) {
  Reader in(bytes);
  ClassShipment shipment = ClassShipment::read(in);
  std::optional<std::vector<Message>> messages = decode(in.rest(), config_.nodes);
  if (!messages) throw MalformedFrame();

  vm::HandleScope scope(thread);
  auto makeReplica = [&](const Reference& reference) { return replicaOf(thread, reference); };
  std::vector<vm::Class*> initialized = ClassCourier::learn(thread, std::move(shipment), makeReplica);
  for (const Message& message : *messages) {
    forEachCargo(message, [&](const Bytes& cargo) { std::ranges::for_each(Cargo(cargo).references, makeReplica); });
  }
  raw_.dropPages();

  std::vector<std::pair<NodeId, vm::Parcel>> parcels;
  {
    Event event(*this, Event::Attendant::Caller);
    messageTrace_.noteArrived(from, *messages);
    event->receive(from, *messages);
    for (vm::Class* type : initialized) type->state = vm::ClassState::Initialized;
    parcels.swap(delivered_);
  }
  for (auto& [sender, parcel] : parcels) listener_.receiveParcel(thread, sender, parcel);
}

void SharedHeap::receiveBarePost(vm::Thread& thread, NodeId from, ByteSpan bytes) {
  raw_.dropPages();
  Event(*this, Event::Attendant::Caller)->receiveBarePost();
  vm::HandleScope scope(thread);
  vm::Parcel parcel;
  parcel.bytes.assign(bytes.begin(), bytes.end());
  listener_.receiveParcel(thread, from, parcel);
}

void SharedHeap::attend(vm::Thread& thread) {
  while (isHandshakeDue_ && isHandshakeDue_.exchange(false)) {
    uint64_t doneBefore = handshakesDone_;
    vm::settleClosings(thread);
    vm::awaitPolls(thread);
    Event event(*this, Event::Attendant::Caller);
    if (handshakesDone_ != doneBefore) continue;  // A cluster-wide collection stopped this thread, and took it over.
    handshakesDone_++;
    isHandshakeOpen_ = false;
    event->handshakeDone();
  }
  // It frees what has been swept, and clears the references to it, before any thread can see them.
  if (worldStop_ != nullptr && std::exchange(hasSwept_, false)) {
    vm::unloadAndCollect(thread, std::exchange(deadLoaders_, {}), gc::Effort::Full, "cluster");
    usedBytesBefore_ = vm::heapPlan().usedBytes();
    heapHasGrown_ = false;
  }
  if (worldStop_ != nullptr && !isCollecting_) worldStop_ = nullptr;
}

void SharedHeap::heartbeat() { Event(*this)->heartbeat(); }

void SharedHeap::post(NodeId to, const vm::Parcel& parcel, std::span<const UnitId> enclosures) {
  Event event(*this);
  bool isBare = parcel.objects.empty() && parcel.classes.empty() && !vm::tracing(vm::Topic::Protocol);
  if (!isBare || !event->tryBarePost(to)) return event->post(to, packParcel(parcel, objects_), enclosures);
  frame_.bytes.assign(1, static_cast<uint8_t>(FrameKind::BarePost));
  frame_.raw(parcel.bytes);
  raw_.sendAfterWrites(to, frame_.bytes);
  Traffic::countFrame(frame_.bytes.size());
}

std::vector<UnitId> SharedHeap::prepareEnclosures(vm::Thread& thread, NodeId peer,
                                                  std::span<const vm::Handle> objects) {
  std::vector<UnitId> units;
  {
    Event event(*this, Event::Attendant::Caller);
    for (vm::Handle object : objects) units.push_back(objects_.share(object.get()));
    units = event->prepareEnclosures(peer, units);
  }
  attend(thread);
  return units;
}

void SharedHeap::deliver(NodeId from, const Bytes& payload) {
  delivered_.emplace_back(from, unpackParcel(*vm::Thread::current(), payload, objects_));
}

void SharedHeap::startThread(vm::Handle javaThread, NodeId place, const vm::Parcel& parcel) {
  Event event(*this);
  Bytes cargo = packParcel(parcel, objects_);
  event->release();
  event->startThread(idOf(javaThread.get()), place, std::move(cargo));
}

void SharedHeap::signalThread(vm::Handle javaThread, bool interrupts) {
  Event event(*this);
  event->release();
  interrupts ? event->interrupt(idOf(javaThread.get())) : event->unpark(idOf(javaThread.get()));
}

void SharedHeap::signalThread(const SignalForward& signal) {
  if (signal.signal != Signal::Start) {
    return listener_.wakeThread(signal.thread, objects_.find(signal.thread), signal.signal == Signal::Interrupt);
  }
  vm::Thread& thread = *vm::Thread::current();
  vm::Parcel parcel = unpackParcel(thread, signal.reference, objects_);
  listener_.startThread(thread, signal.thread, parcel);
}

}  // namespace ferry::dsm
