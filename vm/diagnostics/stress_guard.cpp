#include "vm/diagnostics/stress_guard.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <list>
#include <mutex>
#include <random>
#include <thread>

#include "vm/heap/collection.h"
#include "vm/objects/class.h"
#include "vm/support/stats.h"
#include "vm/threads/java_threads.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/stack_walk.h"

namespace ferry::vm {
namespace {

constexpr uint8_t kClosed = gc::kReadGuardBit | gc::kWriteGuardBit;
constexpr uint8_t kPoison = 0xdb;
constexpr size_t kVictimsPerThread = 6;
constexpr size_t kMaxRevokedUnits = 256;
constexpr uint64_t kMissesPerCollection = 64;
constexpr auto kRoundInterval = std::chrono::microseconds(500);

Counter revocations{"guard", "revocations"};
Counter misses{"guard", "misses"};

// A whole object's contents, or one chunk of an array's.
struct Unit {
  Object* object;
  size_t begin;
  size_t end;
  std::vector<uint8_t> saved;  // Empty from closing until the handshake is over.

  template <typename Visit>
  void forEachReferenceOffset(const gc::Layout& layout, Visit visit) const {
    if (layout.shape == gc::Shape::Instance) std::ranges::for_each(layout.referenceOffsets, visit);
    if (layout.shape != gc::Shape::ReferenceArray) return;
    for (size_t offset = begin; offset < end; offset += gc::kReferenceBytes) visit(offset);
  }
};

bool isChunked(const Object* object) {
  return object->layout().shape != gc::Shape::Instance && object->sizeBytes() > gc::kChunkBytes;
}

class RootSampler final : public gc::RootVisitor {
 public:
  void visit(Object** slot) override {
    if (*slot != nullptr) objects.push_back(*slot);
  }

  std::vector<Object*> objects;
};

class StressGuard final : public Guard {
 public:
  bool open(Thread& thread, Handle object, size_t offset, size_t bytes, gc::Access /*access*/,
            IfNoRoom /*ifNoRoom*/) override {
    misses.add();
    {
      BlockedScope blocked(thread);
      std::this_thread::yield();
    }
    if (misses.value() % kMissesPerCollection == 0) collectGarbage(thread, gc::Effort::Routine, "guard");
    restoreIf([&](const Unit& unit) {
      return unit.object == object.get() &&
             (!isChunked(unit.object) || (unit.begin < offset + bytes && offset < unit.end));
    });
    return true;
  }

  // Units keep their objects alive, which a collection that is meant to find all garbage must not see.
  void prepareForCollection(gc::Effort effort) override {
    if (effort != gc::Effort::Routine) restoreIf([](const Unit&) { return true; });
  }

  void visitRoots(gc::RootVisitor& visitor) override {
    for (Unit& unit : units_) {
      visitor.visit(&unit.object);
      if (unit.saved.empty()) continue;
      unit.forEachReferenceOffset(unit.object->layout(), [&](size_t offset) {
        visitor.visit(reinterpret_cast<Object**>(&unit.saved[offset - unit.begin]));
      });
    }
  }

  [[noreturn]] void revokeForever(uint64_t seed) {
    random_.seed(seed);
    Thread& thread = Thread::attach(kMiB);
    while (true) {
      {
        BlockedScope blocked(thread);
        std::this_thread::sleep_for(kRoundInterval);
      }
      restoreIf([&](const Unit&) { return random_() % kMaxRevokedUnits < units_.size() / 4 + 1; });
      handshake(thread, [&](Thread& other) { closeSomethingUsedBy(other); });
      // After a second handshake, no thread still trusts a guard that it passed before the closing.
      handshake(thread, [](Thread&) {});
      poisonClosedUnits();
    }
  }

 private:
  void closeSomethingUsedBy(Thread& thread) {
    RootSampler sampler;
    visitStackRoots(thread, sampler);
    for (size_t count = 0; count < kVictimsPerThread && !sampler.objects.empty(); count++) {
      // Roots come newest frame first, and the smaller of two draws favours those.
      Object* object =
          sampler.objects[std::min(random_() % sampler.objects.size(), random_() % sampler.objects.size())];
      std::scoped_lock lock(mutex_);
      while (Object* next = random_() % 2 == 0 ? randomReferent(object) : nullptr) object = next;
      close(object);
    }
  }

  Object* randomReferent(Object* object) {
    const gc::Layout& layout = object->layout();
    if (layout.shape == gc::Shape::ReferenceArray && object->length() > 0) {
      return object->at<Object*>(gc::kElementsOffset)[random_() % object->length()];
    }
    if (!layout.referenceOffsets.empty()) {
      return *object->at<Object*>(layout.referenceOffsets[random_() % layout.referenceOffsets.size()]);
    }
    return classOf(object).staticsRoot;
  }

  void close(Object* object) {
    // The collector itself reads the fields of a Reference.
    if (object->layout().strength != gc::Strength::Strong) return;
    bool isInstance = object->layout().shape == gc::Shape::Instance;
    Unit unit{object, isInstance ? gc::kHeaderBytes : gc::kElementsOffset, object->sizeBytes(), {}};
    if (unit.begin == unit.end) return;
    if (isChunked(object)) {
      size_t chunks = alignUp(unit.end, gc::kChunkBytes) / gc::kChunkBytes;
      size_t chunk = random_() % chunks;
      auto& states = gc::ensureSideRecord(object).details().chunkStates;
      if (states == nullptr) states = std::make_unique<std::atomic<uint8_t>[]>(chunks);
      if (states[chunk].exchange(kClosed) != 0) return;
      unit.begin = std::max(unit.begin, chunk * gc::kChunkBytes);
      unit.end = std::min(unit.end, (chunk + 1) * gc::kChunkBytes);
      object->status() |= kClosed;
    } else if ((object->status().fetch_or(kClosed) & kClosed) != 0) {
      return;
    }
    units_.push_back(std::move(unit));
  }

  void poisonClosedUnits() {
    std::scoped_lock lock(mutex_);
    for (Unit& unit : units_) {
      if (!unit.saved.empty()) continue;
      unit.saved.assign(unit.object->at<uint8_t>(unit.begin), unit.object->at<uint8_t>(unit.end));
      std::memset(unit.object->at<uint8_t>(unit.begin), kPoison, unit.saved.size());
      unit.forEachReferenceOffset(unit.object->layout(),
                                  [&](size_t offset) { *unit.object->at<Object*>(offset) = nullptr; });
      revocations.add();
    }
  }

  template <typename Predicate>
  void restoreIf(Predicate isWanted) {
    std::scoped_lock lock(mutex_);
    for (auto next = units_.begin(); next != units_.end();) {
      if (!isWanted(*next)) {
        ++next;
        continue;
      }
      Unit unit = std::move(*next);
      next = units_.erase(next);
      restore(unit);
    }
  }

  void restore(const Unit& unit) {
    Object* object = unit.object;
    std::ranges::copy(unit.saved, object->at<uint8_t>(unit.begin));
    if (runConfig().barriers.marksCards) {
      unit.forEachReferenceOffset(object->layout(), [&](size_t offset) { markCard(object->at<Object*>(offset)); });
    }
    if (isChunked(object)) gc::findSideRecord(object)->details().chunkStates[unit.begin / gc::kChunkBytes] = 0;
    if (std::ranges::find(units_, object, &Unit::object) == units_.end()) object->status() &= ~uint32_t{kClosed};
  }

  std::mutex mutex_;
  std::list<Unit> units_;
  std::mt19937_64 random_;
};

StressGuard& instance() {
  static StressGuard& guard = *new StressGuard;
  return guard;
}

}  // namespace

Guard& stressGuard() { return instance(); }

void startRevoking(uint64_t seed) {
  enableSection("guard");
  bool hasStarted = spawnOsThread(kMiB, [seed] { instance().revokeForever(seed); });
  FERRY_ASSERT(hasStarted);
}

}  // namespace ferry::vm
