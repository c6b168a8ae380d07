// What a thread does when a guard is closed, or a monitor's token is on another node.

#include <algorithm>

#include "dsm/heap/event.h"
#include "vm/calls/known.h"
#include "vm/threads/monitors.h"

namespace ferry::dsm {
namespace {

// These lead to the whole heap, and seldom to what the reader wants next.
constinit vm::KnownClass stopsReadAhead[] = {
    vm::KnownClass("java/lang/Thread"), vm::KnownClass("java/lang/Class"), vm::KnownClass("java/lang/ClassLoader"),
    vm::KnownClass("java/lang/Module"), vm::KnownClass("java/lang/ref/Reference")};

bool isFollowed(const Object* object) {
  return std::ranges::none_of(stopsReadAhead,
                              [&](vm::KnownClass& type) { return type.isSupertypeOf(vm::classOf(object)); });
}

// An error in the middle of their code would lose a wake-up, or end the thread that runs finalizers.
bool isLockOrReferenceMachinery(const Object* object) {
  std::string_view name = namedClassOf(object).name;
  return object->layout().strength != gc::Strength::Strong || name.starts_with("java/lang/ref/") ||
         name.starts_with("jdk/internal/ref/") || name.starts_with("java/util/concurrent/locks/");
}

Access accessOf(gc::Access access) { return {gc::writes(access), gc::synchronizes(access)}; }

}  // namespace

bool SharedHeap::open(vm::Thread& thread, vm::Handle object, size_t offset, size_t bytes, gc::Access access,
                      vm::IfNoRoom ifNoRoom) {
  vm::HandleScope scope(thread);
  while (auto absent = openAsFarAsThereIsRoom(thread, object, offset, bytes, accessOf(access), ifNoRoom)) {
    // This may wait for finalizers, which may need the unit, so it comes when that is no longer pinned.
    if (ifNoRoom == vm::IfNoRoom::GiveUp || !replicas_.makeOrThrow(thread, *absent).ok()) return false;
  }
  return true;
}

// Returns the reference among the bytes for which there was none.
std::optional<Reference> SharedHeap::openAsFarAsThereIsRoom(vm::Thread& thread, vm::Handle object, size_t offset,
                                                            size_t bytes, Access access, vm::IfNoRoom ifNoRoom) {
  UnitId first = objects_.unitAt(object.get(), offset);
  UnitId last = objects_.unitAt(object.get(), offset + bytes - 1);
  // An unaligned access may need two chunks. Every node pins them in this order, so none waits in a circle.
  awaitUnit(thread, first, access);
  if (last != first) awaitUnit(thread, last, access);
  // In compiled code, one guard serves for all the fields of an instance.
  bool needsAll = ifNoRoom == vm::IfNoRoom::GiveUp && object.get()->layout().shape == gc::Shape::Instance;
  for (bool hasRoom = true;;) {
    std::optional<Reference> absent;
    {
      Event event(*this);
      absent = needsAll ? absent_.fill(first, 0, SIZE_MAX) : absent_.fill(first, offset, offset + bytes);
      if (!absent || !hasRoom) {
        event->faultDone(first);
        if (last != first) event->faultDone(last);
        return absent;
      }
    }
    bool mustSucceed = ifNoRoom == vm::IfNoRoom::Overdraw ||
                       (isLockOrReferenceMachinery(object.get()) && !ReplicaMaker::isLargeArray(*absent));
    vm::Handle replica = mustSucceed ? replicas_.makeAnyway(thread, *absent) : replicas_.tryToMake(thread, *absent);
    hasRoom = replica.get() != nullptr;
  }
}

void SharedHeap::awaitUnit(vm::Thread& thread, UnitId unit, Access access) {
  int64_t start = vm::monotonicNanos();
  {
    Event event(*this);
    faultingThread_ = thread.id();
    event->fault(thread.id(), unit, access);
    // A write to a unit that is owned here, and whose copies are lazy, only logs a notice.
    if (std::exchange(faultingThread_, 0) == 0) return;
  }
  waits_.await(thread);
  noteWait(thread, access.writes ? Traffic::Wait::WriteFault : Traffic::Wait::ReadFault, unit, start);
}

void SharedHeap::noteWait(vm::Thread& thread, Traffic::Wait wait, UnitId unit, int64_t startNanos) {
  std::scoped_lock lock(mutex_);
  std::string warning = traffic_.noteWait(thread, wait, unit, vm::monotonicNanos() - startNanos);
  if (!warning.empty()) listener_.warn(unit, warning);
}

// Ownership moves a chunk at a time, so a long write asks for all its chunks at once. A read has read-ahead instead.
void SharedHeap::prefetch(Object* object, size_t offset, size_t bytes, gc::Access access) {
  if (!gc::writes(access) || !gc::isShared(object) || gc::isOpen(object, offset, bytes, access)) return;
  size_t chunks = (offset + bytes - 1) / gc::kChunkBytes - offset / gc::kChunkBytes + 1;
  if (objects_.unitCount(object) == 1 || chunks == 1 || gc::synchronizes(access)) return;
  Event(*this)->prefetch(objects_.unitAt(object, offset), chunks);
}

void SharedHeap::resume(ThreadId thread) {
  if (thread == faultingThread_) {
    faultingThread_ = 0;
  } else {
    waits_.end(thread);
  }
}

void SharedHeap::setGuard(UnitId unit, Permission permission, bool strong) {
  absent_.setGuard(unit, permission, strong);
  // Its first version here. From now on only a cluster-wide collection can free it.
  if (permission == Permission::Write && unit.exporter() != self_ && node_.recordOf(unit)->version == 1) {
    acquiredBytes_ += bytesOf(unit);
  }
}

Bytes SharedHeap::snapshot(UnitId unit) {
  Bytes contents = packUnit(unit, objects_, absent_);
  traffic_.noteSnapshot(unit);
  return contents;
}

void SharedHeap::install(UnitId unit, const Bytes& contents) {
  absent_.replace(unit, unpackUnit(objects_.unit(unit), contents, objects_));
  traffic_.noteInstall(unit);
}

bool SharedHeap::hasVolatileField(UnitId unit) { return dsm::hasVolatileField(objects_.unit(unit).object); }

UnitShape SharedHeap::shapeOf(UnitId id) {
  Unit unit = objects_.unit(id);
  const gc::Layout& layout = unit.object->layout();
  return {.elementBytes = layout.shape == gc::Shape::PrimitiveArray ? size_t{1} << layout.elementShift : 0,
          .chunksAfter = alignUp(unit.object->sizeBytes() - unit.end, gc::kChunkBytes) / gc::kChunkBytes};
}

std::vector<UnitId> SharedHeap::successorsOf(UnitId id) {
  Unit unit = objects_.unit(id);
  std::vector<UnitId> successors;
  if (!isFollowed(unit.object)) return successors;
  for (size_t offset : unit.referenceOffsets()) {
    Object* target = std::atomic_ref(*unit.object->at<Object*>(offset)).load(std::memory_order_acquire);
    if (target != nullptr && isFollowed(target)) successors.push_back(objects_.share(target));
  }
  if (unit.end < unit.object->sizeBytes()) successors.push_back(id.chunk(1));
  return successors;
}

void SharedHeap::acquireToken(vm::Thread& thread, vm::Handle object) {
  int64_t start = vm::monotonicNanos();
  UnitId id = idOf(object.get());
  Event(*this)->acquireToken(thread.id(), id);
  waits_.await(thread);
  noteWait(thread, Traffic::Wait::Token, id, start);
}

void SharedHeap::leaveMonitor(Object* object, bool hasLocalEntrant) {
  Event event(*this);
  if (!hasLocalEntrant) event->release();
  if (vm::tokenOf(object) == vm::Token::Wanted) event->offerToken(idOf(object), hasLocalEntrant);
}

void SharedHeap::notify(Waiter waiter) { Event(*this)->notify(waiter); }

bool SharedHeap::tryRecallToken(UnitId object) {
  require(objects_.find(object) != nullptr);
  return vm::tryRecallToken(objects_.find(object));
}

std::vector<Waiter> SharedHeap::surrenderToken(UnitId id) {
  Object* object = objects_.find(id);
  vm::setToken(object, vm::Token::Away);
  std::vector<Waiter> waitSet;
  for (vm::MonitorWaiter waiter : vm::exchangeWaitSet(object, {})) waitSet.push_back({waiter.node, waiter.threadId});
  return waitSet;
}

void SharedHeap::acceptToken(UnitId id, const std::vector<Waiter>& waitSet) {
  Object* object = objects_.find(id);
  std::vector<vm::MonitorWaiter> waiters;
  waiters.reserve(waitSet.size());
  for (Waiter waiter : waitSet) {
    require(waiter.thread < vm::Thread::kMaxThreads);
    waiters.push_back({waiter.node, waiter.thread});
  }
  vm::exchangeWaitSet(object, std::move(waiters));
  vm::setToken(object, config_.isEager() ? vm::Token::Watched : vm::Token::Here);
}

void SharedHeap::wakeWaiter(ThreadId thread) {
  require(thread < vm::Thread::kMaxThreads);
  vm::hintAtNotification(thread);
}

}  // namespace ferry::dsm
