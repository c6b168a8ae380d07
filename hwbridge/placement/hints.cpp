#include "hwbridge/placement/hints.h"

#include <unordered_set>

#include "gc/plan/slots.h"
#include "hwbridge/mmu/cells.h"
#include "hwbridge/model/traffic.h"
#include "vm/runtime/collection.h"
#include "vm/runtime/heap_access.h"

namespace ferry::hwbridge {
namespace {

bool renew(vm::Handle root, bool walksAgain) {
  gc::SideRecord* record = root ? gc::findSideRecord(root.get()) : nullptr;
  bool isHinted = record != nullptr && record->details().preferred == kFpgaMemory;
  return (walksAgain || !isHinted) && preferReachable(root, kFpgaMemory);
}

}  // namespace

// Like a collector, it looks at objects as they are on this node. It never polls, so addresses hold still.
bool preferReachable(vm::Handle root, gc::MemoryId memory) {
  bool anyIsElsewhere = false;
  std::unordered_set<vm::Object*> seen{nullptr};
  std::vector<vm::Object*> found;
  auto reach = [&](vm::Object* object) {
    if (seen.insert(object).second && !isOpaque(vm::classOf(object))) found.push_back(object);
  };
  reach(root.get());
  // Breadth first, so that what is nearest to the root gets the room.
  for (size_t next = 0; next < found.size(); next++) {
    vm::heapPlan().prefer(found[next], memory);
    anyIsElsewhere |= gc::memoryOf(found[next]) != memory;
    gc::forEachReference(found[next], reach);
  }
  return anyIsElsewhere;
}

bool StandingHints::renewStatics(vm::Thread& thread, bool walksAgain) {
  bool wantsMove = false;
  for (const vm::Field* field : statics_) {
    vm::HandleScope scope(thread);
    wantsMove |= renew(vm::heap::uncounted::loadReference(thread, field->holder->statics(), field->offset), walksAgain);
  }
  return wantsMove;
}

void StandingHints::noteCall(vm::Thread& thread, const vm::Method& method, const vm::Slot* arguments) {
  bool wantsMove = renewStatics(thread, /*walksAgain=*/false);
  bool walksAgain = argumentsMayHaveGrown_.exchange(false);
  for (auto [hinted, slot] : arguments_) {
    if (hinted == &method) wantsMove |= renew(vm::Handle(&arguments[slot].ref), walksAgain);
  }
  if (wantsMove) throttle_.noteWish();
  throttle_.noteCall();
}

void StandingHints::noteInitialized(vm::Thread& thread, const vm::Class& type) {
  bool holdsOne = std::ranges::any_of(statics_, [&](const vm::Field* field) { return field->holder == &type; });
  if (holdsOne && renewStatics(thread, /*walksAgain=*/false)) requestMove();
}

void StandingHints::collectionComes(vm::Thread& thread) {
  renewStatics(thread, /*walksAgain=*/true);
  argumentsMayHaveGrown_ = true;
}

}  // namespace ferry::hwbridge
