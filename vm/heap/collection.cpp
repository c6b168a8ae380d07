#include "vm/heap/collection.h"

#include <mutex>
#include <numeric>

#include "gc/plan/dual_semispace.h"
#include "vm/calls/known.h"
#include "vm/code/compiled_code.h"
#include "vm/diagnostics/object_trace.h"
#include "vm/heap/barriers.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_unloading.h"
#include "vm/loading/loader.h"
#include "vm/objects/census.h"
#include "vm/runtime/cluster.h"
#include "vm/runtime/extension.h"
#include "vm/support/events.h"
#include "vm/support/stats.h"
#include "vm/threads/monitors.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/stack_walk.h"

namespace ferry::vm {
namespace {

constinit KnownField referenceNext{"java/lang/ref/Reference", "next"};
constinit KnownField referenceDiscovered{"java/lang/ref/Reference", "discovered"};

// Enough, while the heaps of many nodes together could use up the address space.
constexpr size_t kAmpleOverdraftBytes = 64 * kGiB;

Label planName{"gc", "plan"};
Counter collections{"gc", "collections"};
Measure longestPause{"gc", "pause_max_ms", Measure::OverNodes::Maximum};
Measure totalPause{"gc", "pause_total_ms"};
Counter bytesMovedToFpga{"gc", "bytes_moved_to_fpga"};
Counter bytesMovedToHost{"gc", "bytes_moved_to_host"};

// Holds the objects that a few deoptimised frames need.
constexpr size_t kDeoptimizationOverdraftBytes = 16 * kKiB;

class GlobalRoots {
 public:
  Object** add(Object* object) {
    std::scoped_lock lock(mutex_);
    if (free_.empty()) {
      FERRY_ASSERT(addressOf(top_) < memory_.end());
      free_.push_back(top_++);
    }
    Object** root = free_.back();
    free_.pop_back();
    *root = object;
    return root;
  }

  void release(Object** root) {
    std::scoped_lock lock(mutex_);
    *root = nullptr;
    free_.push_back(root);
  }

  bool isScarce() {
    std::scoped_lock lock(mutex_);
    return (all().size() - free_.size()) * sizeof(Object*) > kBytes - kBytes / 8;
  }

  bool contains(Object* const* root) const { return addressOf(root) - memory_.begin() < kBytes; }
  std::span<Object*> all() const { return {pointerAt<Object*>(memory_.begin()), top_}; }

 private:
  static constexpr size_t kBytes = kGiB;

  Reservation memory_{kBytes};
  Object** top_ = pointerAt<Object*>(memory_.begin());
  std::mutex mutex_;
  std::vector<Object**> free_;
};

std::unique_ptr<gc::Plan> plan;
size_t heapLimitBytes = 0;
GlobalRoots strongRoots;
GlobalRoots weakRoots;
Object* pendingList = nullptr;
std::atomic<bool> referencesArePending = false;
std::atomic<uint64_t> freedBytes = 0;
std::atomic<uint64_t> collectionsWithPendingReferences = 0;
uint64_t stressInterval = 0;
std::atomic<uint64_t> stressAllocations = 0;
std::atomic<const char*> requestedCause = nullptr;

class Binding final : public gc::VmBinding {
 public:
  explicit Binding(const WorldStop& stop) : stop_(stop) {}

  void visitRoots(gc::RootVisitor& visitor) override {
    visitProgramRoots(stop_, visitor);
    if (runConfig().barriers.guard != nullptr) runConfig().barriers.guard->visitRoots(visitor);
  }

  void sweepWeakTables(gc::WeakVisitor& visitor) override {
    for (Object*& root : weakRoots.all()) {
      if (root != nullptr) root = visitor.survivor(root);
    }
    sweepInternedStrings(visitor);
    sweepMonitors(visitor);
    if (runConfig().barriers.guard != nullptr) runConfig().barriers.guard->sweep(visitor);
    gc::sweepSideRecords(visitor);
  }

  gc::ReferenceFields referenceFields() override {
    if (Loader::boot().findLoaded("java/lang/ref/Reference") == nullptr) return {};
    return {known::referenceReferent.get().offset, referenceNext.get().offset, referenceDiscovered.get().offset};
  }

  Object** pendingReferences() override { return &pendingList; }

  void objectMigrated(Object* object, gc::MemoryId from, gc::MemoryId to) override {
    (to == gc::kHostMemory ? bytesMovedToHost : bytesMovedToFpga).add(object->sizeBytes());
    traceMigration(object, from, to);
    for (Extension* extension : runConfig().extensions) extension->objectMigrated(object, from, to);
  }

 private:
  const WorldStop& stop_;
};

gc::CollectionReport collect(const WorldStop& stop, gc::Effort effort, size_t wantedBytes, const char* cause) {
  int64_t start = monotonicNanos();
  for (Thread* thread : stop.threads()) thread->allocationBuffer = {};
  if (runConfig().barriers.guard != nullptr) runConfig().barriers.guard->prepareForCollection(effort);
  if (effort != gc::Effort::Routine) freeRetiredCode(stop);  // Its constants are roots.
  Binding binding(stop);
  requestedCause = nullptr;
  uint64_t toFpgaBefore = bytesMovedToFpga.value();
  uint64_t toHostBefore = bytesMovedToHost.value();
  std::optional<size_t> fpgaBytesBefore = gc::usedDeviceBytes(*plan);
  traceObjectsBeforeCollection(binding);
  gc::CollectionReport report = plan->collect(binding, effort, wantedBytes);
  traceObjectsAfterCollection();
  for (Extension* extension : runConfig().extensions) extension->collectionEnded();
  if (stressInterval != 0) plan->verify(binding);
  freedBytes += report.usedBytesBefore - std::min(report.usedBytesAfter, report.usedBytesBefore);
  if (pendingList != nullptr) collectionsWithPendingReferences++;
  if (pendingList != nullptr && !referencesArePending.exchange(true)) referencesArePending.notify_all();

  int64_t pauseNanos = monotonicNanos() - start;
  double pauseMillis = static_cast<double>(pauseNanos) / 1e6;
  collections.add();
  longestPause.raiseTo(pauseMillis);
  totalPause.add(pauseMillis);
  if (tracing(Topic::Gc)) {
    emit(Topic::Gc, report.full ? "full-collection" : "young-collection", {},
         {{"cause", cause},
          {"before_bytes", report.usedBytesBefore},
          {"after_bytes", report.usedBytesAfter},
          {"capacity_bytes", plan->capacityBytes()}},
         pauseNanos);
    if (fpgaBytesBefore) {
      size_t fpgaBytesAfter = *gc::usedDeviceBytes(*plan);
      emit(Topic::Gc, "memories", {},
           {{"host_before_bytes", report.usedBytesBefore - *fpgaBytesBefore},
            {"host_after_bytes", report.usedBytesAfter - fpgaBytesAfter},
            {"fpga_before_bytes", *fpgaBytesBefore},
            {"fpga_after_bytes", fpgaBytesAfter}});
    }
    uint64_t toFpga = bytesMovedToFpga.value() - toFpgaBefore;
    uint64_t toHost = bytesMovedToHost.value() - toHostBefore;
    if (toFpga + toHost != 0) emit(Topic::Gc, "moved", {}, {{"to_fpga_bytes", toFpga}, {"to_host_bytes", toHost}});
  }
  return report;
}

}  // namespace

gc::PlanTraits createHeap(const Options& options, uint16_t nodes) {
  heapLimitBytes = options.maximumHeapBytes != 0 ? options.maximumHeapBytes
                                                 : std::max(gc::defaultMaximumHeapBytes(), options.initialHeapBytes);
  // In a cluster replicas overdraw too, and each has its original in another node's heap.
  size_t replicaBytes = std::min((nodes - 1) * heapLimitBytes, std::max(heapLimitBytes, kAmpleOverdraftBytes));
  plan = gc::makePlan(options.plan, {options.initialHeapBytes, heapLimitBytes, options.deviceHeapBytes, options.count,
                                     kDeoptimizationOverdraftBytes + replicaBytes});
  FERRY_ASSERT(plan != nullptr);
  if (plan->memoryCount() > 1) {
    heapLimitBytes += std::reduce(options.deviceHeapBytes.begin(), options.deviceHeapBytes.end());
  }
  enableSection("gc");
  planName.set(plan->name());
  return plan->traits();
}

void visitProgramRoots(const WorldStop& stop, gc::RootVisitor& visitor) {
  visitRootsOutsideLoaders(stop, visitor);
  Loader::visitAllRoots(visitor);
}

void visitRootsOutsideLoaders(const WorldStop& stop, gc::RootVisitor& visitor) {
  for (Thread* thread : stop.threads()) {
    thread->visitOwnRoots(visitor);
    visitStackRoots(*thread, visitor);
  }
  for (Object*& root : strongRoots.all()) visitor.visit(&root);
  visitor.visit(&pendingList);
}

gc::Plan& heapPlan() { return *plan; }

size_t maximumHeapBytes() { return heapLimitBytes; }

CollectionTotals collectionTotals() {
  return {collections.value(), totalPause.value(), freedBytes, collectionsWithPendingReferences};
}

Address allocateSlowly(Thread& thread, size_t bytes) {
  // Under stress or a census no thread has a buffer, so that every allocation comes here.
  gc::AllocationBuffer* buffer = stressInterval == 0 && !runConfig().takesCensus ? &thread.allocationBuffer : nullptr;
  if (runConfig().takesCensus) countAllocation(bytes);
  if (stressInterval != 0 && ++stressAllocations % stressInterval == 0) {
    collectGarbage(thread, collections.value() % 4 == 0 ? gc::Effort::Full : gc::Effort::Routine, "stress");
  }
  collectIfRequested(thread);
  if (Address memory = plan->allocate(buffer, bytes)) return memory;
  if (thread.isReportingOutOfMemory) return 0;

  for (Extension* extension : runConfig().extensions) extension->collectionComes(thread);
  // Threads run out together. The first collects, and the rest must not stop the world in vain, one after another.
  StopTurn turn(thread);
  Address memory = plan->allocate(buffer, bytes);
  if (memory != 0) return memory;

  WorldStop stop(thread);
  bool wasFull = false;
  for (gc::Effort effort : {gc::Effort::Routine, gc::Effort::Full, gc::Effort::LastResort}) {
    if (memory != 0 || (effort == gc::Effort::Full && wasFull)) continue;
    wasFull = collect(stop, effort, bytes, "allocation").full;
    memory = plan->allocate(buffer, bytes);
  }
  return memory;
}

Address overdraw(Thread& thread, size_t bytes) {
  WorldStop stop(thread);
  return plan->overdraw(bytes);
}

Address allocateWithLittleEffort(Thread& thread, size_t bytes) {
  if (stressInterval != 0 || runConfig().takesCensus) return allocateSlowly(thread, bytes);
  if (Address memory = plan->allocate(&thread.allocationBuffer, bytes)) return memory;
  for (Extension* extension : runConfig().extensions) extension->collectionComes(thread);
  WorldStop stop(thread);
  if (Address memory = plan->allocate(&thread.allocationBuffer, bytes)) return memory;
  collect(stop, gc::Effort::Routine, bytes, "allocation");
  return plan->allocate(&thread.allocationBuffer, bytes);
}

void collectGarbage(Thread& thread, gc::Effort effort, const char* cause) {
  WorldStop stop(thread);
  collect(stop, effort, 0, cause);
}

bool collectClusterWide(Thread& thread, gc::Effort effort) {
  if (runConfig().cluster == nullptr) return false;
  runConfig().cluster->collect(thread, effort);
  return true;
}

void collectForProgram(Thread& thread) {
  for (Extension* extension : runConfig().extensions) extension->collectionComes(thread);
  if (collectClusterWide(thread, gc::Effort::Full)) return;
  if (!collectAndUnload(thread, gc::Effort::Full, "System.gc")) collectGarbage(thread, gc::Effort::Full, "System.gc");
}

void requestCollection(const char* cause) { requestedCause = cause; }

void collectIfRequested(Thread& thread) {
  if (requestedCause.load(std::memory_order_relaxed) == nullptr) return;
  WorldStop stop(thread);
  if (const char* cause = requestedCause) collect(stop, gc::Effort::Routine, 0, cause);
}

void startCollectionStress(Thread& thread, uint64_t allocations) {
  WorldStop stop(thread);
  stressInterval = allocations;
  plan->poisonVacatedMemory();
  collect(stop, gc::Effort::Routine, 0, "stress");
}

bool hasPendingReferences() { return referencesArePending; }

void awaitPendingReferences(Thread& thread) {
  BlockedScope blocked(thread);
  referencesArePending.wait(false);
}

Handle takePendingReferences(Thread& thread) {
  referencesArePending = false;
  return thread.root(std::exchange(pendingList, nullptr));
}

void addPendingReference(Object* reference) {
  Object** link = reference->at<Object*>(referenceDiscovered);
  *link = std::exchange(pendingList, reference);
  if (runConfig().barriers.marksCards) markCard(link);
}

void prepareToHoldWeakly(Object* object) {
  if (gc::isShared(object)) runConfig().cluster->keepWhileReachable(object);
}

Object** newGlobalRoot(Object* object, RootStrength strength) {
  if (strength == RootStrength::Weak && object != nullptr) prepareToHoldWeakly(object);
  return (strength == RootStrength::Strong ? strongRoots : weakRoots).add(object);
}

void releaseGlobalRoot(Object** root) { (strongRoots.contains(root) ? strongRoots : weakRoots).release(root); }

bool areGlobalRootsScarce(RootStrength strength) {
  return (strength == RootStrength::Strong ? strongRoots : weakRoots).isScarce();
}

std::optional<RootStrength> globalRootStrength(Object* const* root) {
  if (strongRoots.contains(root)) return RootStrength::Strong;
  if (weakRoots.contains(root)) return RootStrength::Weak;
  return std::nullopt;
}

}  // namespace ferry::vm
