// The VM's side of garbage collection: when to collect, what the roots are, and what happens to cleared references.
#pragma once

#include "vm/runtime/options.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/thread.h"

namespace ferry::vm {

gc::PlanTraits createHeap(const Options& options, uint16_t nodes);
gc::Plan& heapPlan();
size_t maximumHeapBytes();

struct CollectionTotals {
  uint64_t count;
  double pauseMillis;
  uint64_t freedBytes;
  uint64_t withPendingReferences;  // Collections that left work for the reference handler.
};
CollectionTotals collectionTotals();

// All but the guard's.
void visitProgramRoots(const WorldStop& stop, gc::RootVisitor& visitor);
void visitRootsOutsideLoaders(const WorldStop& stop, gc::RootVisitor& visitor);

// Zeroed memory, after as many collections of this node's heap as it takes; 0 if there is none.
Address allocateSlowly(Thread& thread, size_t bytes);
// The same, after one routine collection at most.
Address allocateWithLittleEffort(Thread& thread, size_t bytes);
// For what must not fail when the heap is full. See Plan::overdraw.
Address overdraw(Thread& thread, size_t bytes);
void collectGarbage(Thread& thread, gc::Effort effort, const char* cause);
// System.gc().
void collectForProgram(Thread& thread);
// For code that may not collect. The next slow allocation does it, which is the same point in every tier, unless
// collectIfRequested or another collection comes first.
void requestCollection(const char* cause);
void collectIfRequested(Thread& thread);
// From now on, collect and check the heap every so many allocations.
void startCollectionStress(Thread& thread, uint64_t allocations);

// For java.lang.ref.Reference's handler thread.
bool hasPendingReferences();
void awaitPendingReferences(Thread& thread);
Handle takePendingReferences(Thread& thread);
// For a reference that the collection of all nodes has settled. The world is stopped, and a local collection follows.
void addPendingReference(Object* reference);

// A root that stays until it is released. A weak one becomes null when its object dies. The caller is running.
enum class RootStrength : uint8_t { Strong, Weak };
Object** newGlobalRoot(Object* object, RootStrength strength = RootStrength::Strong);
void releaseGlobalRoot(Object** root);
// True if those that are left must be kept for the VM itself.
bool areGlobalRootsScarce(RootStrength strength);
// Nothing if `root` is not a global root.
std::optional<RootStrength> globalRootStrength(Object* const* root);

// Collects the heaps of all nodes, and unloads classes. Does nothing, and returns false, without a cluster.
bool collectClusterWide(Thread& thread, gc::Effort effort);
// Call before a weak table takes the object, so that it stays there for as long as any node can reach it.
void prepareToHoldWeakly(Object* object);

}  // namespace ferry::vm
