#include "vm/diagnostics/object_trace.h"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <vector>

#include "gc/plan/slots.h"
#include "vm/heap/collection.h"
#include "vm/objects/class.h"
#include "vm/support/events.h"

namespace ferry::vm {
namespace {

struct Followed {
  Object** weakRoot = nullptr;
  const Class* type = nullptr;
  size_t bytes = 0;
  // Before the collection.
  Address address = 0;
  gc::MemoryId memory = gc::kHostMemory;
  std::string location;
};

std::map<uint32_t, Followed> followedBySerial;

std::string locationOf(Object* object) {
  return memoryName(gc::memoryOf(object)) + "/" + std::string(heapPlan().spaceOf(object));
}

// Starts to follow the strongly reachable objects that the filter matches.
class Finder final : public gc::RootVisitor {
 public:
  void visit(Object** root) override {
    for (std::vector<Object*> work{*root}; !work.empty();) {
      Object* object = work.back();
      work.pop_back();
      if (object == nullptr || !seen_.insert(object).second) continue;
      const Hub& hub = Hub::of(object);
      if (matches(hub)) follow(object);
      auto first = std::ssize(work);
      gc::forEachReference(object, [&](Object* target) { work.push_back(target); });
      std::reverse(work.begin() + first, work.end());  // So that objects are numbered in the order of their slots.
    }
  }

 private:
  bool matches(const Hub& hub) {
    auto [known, isNew] = matchesByHub_.try_emplace(&hub);
    // A class's statics are an object to the collector, but not to the user.
    if (isNew)
      known->second = hub.type != nullptr && hub.type->hub == &hub && traceFilter().matchesClass(hub.type->name);
    return known->second;
  }

  static void follow(Object* object) {
    Followed& followed = followedBySerial[serialOf(object)];
    if (followed.weakRoot != nullptr) return;
    followed.weakRoot = newGlobalRoot(object, RootStrength::Weak);
    followed.type = &classOf(object);
    followed.bytes = object->sizeBytes();
  }

  std::unordered_set<Object*> seen_;
  std::map<const Hub*, bool> matchesByHub_;
};

}  // namespace

uint32_t serialOf(Object* object) {
  static std::atomic<uint32_t> lastSerial = 0;
  std::atomic_ref serial(gc::ensureSideRecord(object).serial);
  if (uint32_t none = 0; serial == none) serial.compare_exchange_strong(none, ++lastSerial);
  return serial;
}

std::string memoryName(gc::MemoryId memory) {
  if (memory == gc::kHostMemory) return "host";
  return memory == 1 ? "fpga" : "fpga" + std::to_string(memory);
}

void traceObjectsBeforeCollection(gc::VmBinding& binding) {
  if (!tracing(Topic::Gc) || traceFilter().empty()) return;
  Finder finder;
  binding.visitRoots(finder);
  for (auto& [serial, followed] : followedBySerial) {
    followed.address = addressOf(*followed.weakRoot);
    followed.memory = gc::memoryOf(*followed.weakRoot);
    followed.location = locationOf(*followed.weakRoot);
  }
}

void traceMigration(Object* object, gc::MemoryId from, gc::MemoryId to) {
  if (!tracing(Topic::Gc) || !traceFilter().empty()) return;
  emit(Topic::Gc, "migrated", classOf(object).name,
       {{"object", serialOf(object)},
        {"bytes", object->sizeBytes()},
        {"from", memoryName(from)},
        {"to", memoryName(to)}});
}

void traceObjectsAfterCollection() {
  for (auto next = followedBySerial.begin(); next != followedBySerial.end();) {
    auto& [serial, followed] = *next;
    Object* object = *followed.weakRoot;
    if (object == nullptr) {
      emit(Topic::Gc, "freed", followed.type->name,
           {{"object", serial}, {"bytes", followed.bytes}, {"from", followed.location}});
      releaseGlobalRoot(followed.weakRoot);
      next = followedBySerial.erase(next);
      continue;
    }
    const char* fate = addressOf(object) == followed.address ? "kept" : "copied";
    emit(Topic::Gc, gc::memoryOf(object) != followed.memory ? "migrated" : fate, followed.type->name,
         {{"object", serial}, {"bytes", followed.bytes}, {"from", followed.location}, {"to", locationOf(object)}});
    ++next;
  }
}

}  // namespace ferry::vm
