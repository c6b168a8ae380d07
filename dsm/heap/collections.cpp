// The shared heap's part in a local collection, and in the cluster-wide one.

#include <algorithm>

#include "dsm/heap/event.h"
#include "vm/heap/collection.h"
#include "vm/support/events.h"
#include "vm/support/stats.h"

namespace ferry::dsm {
namespace {

// What may pile up before a cluster-wide collection, on top of as much as survived the last.
constexpr size_t kSlackBytes = 8 * kMiB;

vm::Counter sharedObjects{"dsm", "shared_objects"};
vm::Counter sharedBytes{"dsm", "shared_bytes"};
vm::Counter objectsInTables{"dsm", "objects_in_tables"};
vm::Counter metadataBytes{"dsm", "metadata_bytes"};
vm::Counter globalCollections{"dsm", "global_collections"};

}  // namespace

// An outdated copy is traced like any object. That keeps a little garbage until the next cluster-wide collection.
void SharedHeap::visitRoots(gc::RootVisitor& visitor) {
  objects_.forEach([&](gc::SideRecord& record) {
    UnitId id{record.globalId};
    bool mustKeep = node_.mustKeep(id) || keptWhileReachable_.contains(id.bits);
    for (size_t chunk = 1, chunks = objects_.chunkCountOf(id); chunk < chunks && !mustKeep; chunk++) {
      mustKeep = node_.mustKeep(id.chunk(chunk));
    }
    if (mustKeep) visitor.visit(&record.object);
  });
}

void SharedHeap::sweep(gc::WeakVisitor& visitor) {
  std::scoped_lock lock(mutex_);
  // Not a UnitTable: these come in the order of their hashes, and would all collide in one that starts small.
  std::vector<uint64_t> freed;
  objects_.eraseIf([&](gc::SideRecord& record) {
    if (visitor.survivor(record.object) != nullptr) return false;
    UnitId id{record.globalId};
    for (size_t chunk = 0, chunks = objects_.chunkCountOf(id); chunk < chunks; chunk++) {
      if (node_.recordOf(id.chunk(chunk)) != nullptr) freed.push_back(id.chunk(chunk).bits);
    }
    return true;
  });
  absent_.forgetUnitsThatAreGone();
  absent_.sweepStandIns(visitor);
  std::ranges::sort(freed);
  if (!freed.empty()) node_.forget([&](UnitId unit) { return std::ranges::binary_search(freed, unit.bits); });
}

// An exported object also keeps alive all that it reaches, which shows only in the size of the heap.
void SharedHeap::noteHeapSize() {
  size_t used = vm::heapPlan().usedBytes();
  replicas_.noteHeapSize(used);
  size_t room = vm::maximumHeapBytes() - std::min(usedBytesBefore_, vm::maximumHeapBytes());
  heapHasGrown_ = used > usedBytesBefore_ + std::min(usedBytesBefore_ + 2 * kSlackBytes, room / 2) &&
                  objects_.exportedBytes() + acquiredBytes_ > exportedBytesBefore_;
}

void SharedHeap::collectIfDue() {
  if (hasRequestedCollection_ || isCollecting_ || worldStop_ != nullptr) return;
  size_t room = vm::maximumHeapBytes() - std::min(usedBytesBefore_, vm::maximumHeapBytes());
  uint64_t keptBytes = objects_.exportedBytes() - exportedBytesBefore_ + acquiredBytes_;
  if (!heapHasGrown_ && keptBytes <= std::min(usedBytesBefore_ + kSlackBytes, room / 4)) return;
  hasRequestedCollection_ = true;
  node_.collect();
}

void SharedHeap::keepWhileReachable(Object* object) {
  std::scoped_lock lock(mutex_);
  if (UnitId id = idOf(object); id.exporter() != self_) keptWhileReachable_.insert(id.bits);
}

void SharedHeap::requestCollection(gc::Effort effort) {
  Event event(*this);
  isOutOfRoom_ |= effort == gc::Effort::LastResort;
  event->collect(/*clearsSoftReferences=*/effort == gc::Effort::LastResort);
}

void SharedHeap::stopThreads() {
  isCollecting_ = true;
  wantsThreadsStopped_ = true;
  listener_.needsAttention();
}

void SharedHeap::threadsStopped(vm::Thread& thread, const vm::WorldStop& stop) {
  {
    Event event(*this, Event::FollowUp::ByCaller);
    wantsThreadsStopped_ = false;
    worldStop_ = &stop;
    isHandshakeDue_ = isHandshakeOpen_;  // The thread that took it on may be among those stopped.
    event->threadsStopped();
  }
  attend(thread);
}

// Another node's marks may come before the order to mark, but never before the last class or replica.
Marker& SharedHeap::marker() {
  if (marker_) return *marker_;
  Marker::Copies copies = std::exchange(isOutOfRoom_, false) ? Marker::Copies::GiveUp : Marker::Copies::Keep;
  marker_.emplace(node_, objects_, absent_, *worldStop_, copies);
  for (uint64_t bits : keptWhileReachable_) marker_->watch({bits});
  return *marker_;
}

std::vector<UnitId> SharedHeap::traceRoots() { return marker().drain(); }

std::vector<UnitId> SharedHeap::traceFrom(std::span<const UnitId> units) {
  for (UnitId unit : units) marker().reach(unit);
  return marker().drain();
}

void SharedHeap::sweep() {
  size_t before = objects_.size();
  marker().clearPhantoms();
  objects_.eraseIf([&](gc::SideRecord& record) { return !marker().isMarked(record.object); });
  absent_.forgetUnitsThatAreGone();
  std::erase_if(keptWhileReachable_, [&](uint64_t bits) { return !objects_.holds({bits}); });
  deadLoaders_ = marker().deadLoaders();
  classTransfer_.forget(deadLoaders_);
  marker_.reset();
  hasSwept_ = true;
  exportedBytesBefore_ = objects_.exportedBytes();
  acquiredBytes_ = 0;
  hasRequestedCollection_ = false;
  if (self_ == kMaster) globalCollections.add();
  vm::emit(vm::Topic::Gc, "cluster-collection", {}, {{"shared_before", before}, {"shared_after", objects_.size()}});
}

TrafficRanking SharedHeap::closeAccounts() {
  std::scoped_lock lock(mutex_);
  sharedObjects.add(objects_.exportedObjects());
  sharedBytes.add(objects_.exportedBytes());
  objectsInTables.add(objects_.size());
  metadataBytes.add(objects_.metadataBytes() + node_.metadataBytes());
  return traffic_.ranking();
}

}  // namespace ferry::dsm
