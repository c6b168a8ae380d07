#include "vm/loading/class_unloading.h"

#include <algorithm>
#include <shared_mutex>
#include <unordered_set>

#include "vm/calls/known.h"
#include "vm/code/compiled_code.h"
#include "vm/heap/barriers.h"
#include "vm/heap/collection.h"
#include "vm/heap/heap_marker.h"
#include "vm/loading/class_building.h"
#include "vm/loading/hub_space.h"
#include "vm/loading/live_loaders.h"
#include "vm/loading/loader_constraints.h"
#include "vm/loading/modules.h"
#include "vm/loading/resolution.h"
#include "vm/support/events.h"

namespace ferry::vm {
namespace {

constexpr size_t kSmallestIntervalBytes = 16 * kMiB;
constexpr size_t kSmallestWatchedHeapBytes = 128 * kMiB;

// The unloader holds both. A compilation passes through the first, so that it cannot overtake a waiting unloader.
std::mutex turnstile;
std::shared_mutex compilations;
std::atomic<int> runningCompilations = 0;

std::atomic<size_t> bytesSinceUnloading = 0;
std::atomic<size_t> survivingBytes = 0;
std::atomic<size_t> heapBytesAtUnloading = 0;

// Roughly what a class costs outside the heap once some of it has run.
size_t metadataBytes(size_t classFileBytes) { return 2 * kKiB + 4 * classFileBytes; }

// Tells whether the profile named a dead class. Its calls then count as those of other classes.
bool forgetReceivers(CallLink& call, const std::unordered_set<Loader*>& dead) {
  bool changed = false;
  for (size_t row = CallLink::kProfiledReceivers; row-- > 0;) {
    uint32_t classWord = call.receiverClassWords[row];
    if (classWord == 0 || !dead.contains(Hub::at(classWord).type->storage)) continue;
    call.otherReceiverCount += call.receiverCounts[row];
    for (auto* column : {&call.receiverClassWords, &call.receiverCounts}) {
      std::shift_left(column->begin() + row, column->end(), 1);
      column->back() = 0;
    }
    changed = true;
  }
  return changed;
}

bool forgetReceivers(Method& method, const std::unordered_set<Loader*>& dead) {
  bool changed = false;
  forEachProfiledCall(method, [&](CallLink& call) { changed |= forgetReceivers(call, dead); });
  return changed;
}

// Code can know of a dead class only through one of its methods, or through a profile.
void clearProfilesAndCode(Thread& thread, const std::unordered_set<Loader*>& dead) {
  MethodSet deadMethods;
  MethodSet changedProfiles;
  for (Loader* loader : Loader::all()) {
    bool isDead = dead.contains(loader);
    for (Class* type : loader->definedClasses()) {
      for (Method* method : type->methods) {
        if (isDead) deadMethods.insert(method);
        if (!isDead && forgetReceivers(*method, dead)) changedProfiles.insert(method);
      }
    }
  }
  forgetMethods(thread, deadMethods, changedProfiles);
}

void release(Class& type) {
  forgetFailedResolutions(type);
  releaseHubs(type);
  if (type.file == nullptr) return;
  classCounts.unloaded++;
  if (tracing(Topic::Class)) emit(Topic::Class, "unloaded", type.name, {});
}

void noteSurvivors() {
  size_t bytes = 0;
  for (Loader* loader : Loader::all()) {
    if (loader->isPermanent()) continue;
    for (Class* type : loader->definedClasses()) bytes += type->file ? metadataBytes(type->file->storage.size()) : 0;
  }
  survivingBytes = bytes;
  bytesSinceUnloading = 0;
  heapBytesAtUnloading = heapPlan().capacityBytes();
}

std::unique_lock<std::mutex> takeTurn(Thread& thread) {
  BlockedScope blocked(thread);
  return std::unique_lock(turnstile);
}

// Marks at least what the collection that follows will keep.
std::unordered_set<Loader*> findDeadLoaders(const WorldStop& stop, gc::Effort effort) {
  LiveLoaders loaders(stop, /*isCompiling=*/false);
  HeapMarker marker;
  visitRootsOutsideLoaders(stop, marker);
  while (loaders.visitNewRoots(marker)) {
    marker.drain([&](Object* object) {
      loaders.noteReached(object);
      gc::Strength strength = object->layout().strength;
      if (strength == gc::Strength::Final || (strength == gc::Strength::Soft && effort != gc::Effort::LastResort)) {
        marker.mark(*object->at<Object*>(known::referenceReferent));
      }
    });
  }
  return loaders.unreached();
}

// The caller has the turn.
void unload(Thread& thread, gc::Effort effort, const char* cause) {
  if (collectClusterWide(thread, effort)) return;
  std::unique_lock noCompilation(compilations, std::defer_lock);
  {
    BlockedScope blocked(thread);
    noCompilation.lock();
  }
  WorldStop stop(thread);
  if (runConfig().barriers.guard != nullptr) runConfig().barriers.guard->prepareForCollection(effort);
  unloadAndCollect(thread, findDeadLoaders(stop, effort), effort, cause);
}

}  // namespace

void keepLoadedForGood(const Class& type) {
  if (!type.storage->isPermanent()) newGlobalRoot(type.mirrorRoot);
}

void unloadAndCollect(Thread& thread, const std::unordered_set<Loader*>& dead, gc::Effort effort, const char* cause) {
  if (!dead.empty()) {
    clearProfilesAndCode(thread, dead);
    forgetConstraints(dead);
    forgetModules(dead);
  }
  // The collector may still look at the layout of a dead object.
  std::vector<std::unique_ptr<Loader>> withdrawn = Loader::withdraw(dead);
  collectGarbage(thread, effort, cause);
  for (const auto& loader : withdrawn) {
    for (Class* type : loader->definedClasses()) release(*type);
  }
  noteSurvivors();
}

// Nearly every program has hidden classes of the JDK's, which are not worth a walk of the heap at each System.gc().
bool collectAndUnload(Thread& thread, gc::Effort effort, const char* cause) {
  auto couldGo = [&](Loader* loader) {
    bool isJdks = loader->owner() != nullptr && loader->owner()->isPartOfJdk();
    return !loader->isPermanent() && (!isJdks || effort == gc::Effort::LastResort);
  };
  if (std::ranges::none_of(Loader::all(), couldGo)) return false;
  std::unique_lock turn = takeTurn(thread);
  unload(thread, effort, cause);
  return true;
}

// The cost is that of a full collection, so the interval grows with the heap and with the classes that stay.
void unloadIfDue(Thread& thread, const Loader& loader, size_t classFileBytes) {
  if (loader.isPermanent()) return;
  bytesSinceUnloading += metadataBytes(classFileBytes);
  auto isDue = [] {
    size_t heapBytes = heapPlan().capacityBytes();
    return bytesSinceUnloading > std::max({kSmallestIntervalBytes, survivingBytes.load(), heapBytes / 8}) ||
           (heapBytes > std::max(kSmallestWatchedHeapBytes, 2 * heapBytesAtUnloading) && bytesSinceUnloading > kMiB);
  };
  if (!isDue()) return;
  std::unique_lock turn = takeTurn(thread);
  // Caches hold classes softly, and the heap may never be full enough to clear them.
  bool isCrowded = survivingBytes > maximumHeapBytes() / 2;
  if (isDue()) unload(thread, isCrowded ? gc::Effort::LastResort : gc::Effort::Full, "unloading");
}

UnloadingDelay::UnloadingDelay(Thread& thread) {
  {
    BlockedScope blocked(thread);
    std::scoped_lock turn(turnstile);
    compilations.lock_shared();
  }
  runningCompilations++;
}

UnloadingDelay::~UnloadingDelay() {
  runningCompilations--;
  compilations.unlock_shared();
}

bool UnloadingDelay::isAnyHeld() { return runningCompilations != 0; }

}  // namespace ferry::vm
