// The least VM that a plan can serve: a few classes, roots, one weak table, the barrier and the retry ladder.
#pragma once

#include <deque>
#include <initializer_list>
#include <new>
#include <vector>

#include "gc/object/side_record.h"
#include "gc/plan/plan.h"

namespace ferry::gc::test {

constexpr uint32_t kFirst = 16;
constexpr uint32_t kSecond = 24;
// A reference object has a strong field at kFirst, and then these.
constexpr ReferenceFields kFields{.referentOffset = 24, .nextOffset = 32, .discoveredOffset = 40};

inline const Layout& define(Layout layout) { return *new (allocateLayoutMemory(sizeof(Layout))) Layout(layout); }

inline const Layout& defineInstance(uint32_t bytes, std::initializer_list<uint32_t> offsets,
                                    Strength strength = Strength::Strong) {
  auto* kept = static_cast<uint32_t*>(allocateLayoutMemory(offsets.size() * sizeof(uint32_t)));
  std::copy(offsets.begin(), offsets.end(), kept);
  return define({.strength = strength, .instanceBytes = bytes, .referenceOffsets = {kept, offsets.size()}});
}

inline const Layout& defineReference(Strength strength) {
  return defineInstance(48, {kFirst, kFields.nextOffset, kFields.discoveredOffset}, strength);
}

inline const Layout& kLeaf = defineInstance(16, {});
inline const Layout& kPair = defineInstance(32, {kFirst, kSecond});
inline const Layout& kWide = defineInstance(88, {kFirst, 40, 80});
inline const Layout& kLargeInstance = defineInstance(40000, {kFirst, 20000, 39992});
inline const Layout& kBytes = define({.shape = Shape::PrimitiveArray, .referenceOffsets = {}});
inline const Layout& kObjects = define({.shape = Shape::ReferenceArray, .elementShift = 3, .referenceOffsets = {}});
inline const Layout& kSoft = defineReference(Strength::Soft);
inline const Layout& kWeak = defineReference(Strength::Weak);
inline const Layout& kFinal = defineReference(Strength::Final);
inline const Layout& kPhantom = defineReference(Strength::Phantom);

inline Object*& field(Object* object, size_t offset) { return *object->at<Object*>(offset); }
inline Object*& referent(Object* reference) { return field(reference, kFields.referentOffset); }
constexpr size_t element(size_t index) { return kElementsOffset + index * kReferenceBytes; }

class FakeVm : public VmBinding {
 public:
  FakeVm(std::string_view planName, size_t maximumBytes, const std::vector<size_t>& deviceBytes = {})
      : FakeVm(planName, HeapLimits{.maximumBytes = maximumBytes, .deviceBytes = deviceBytes}) {}
  FakeVm(std::string_view planName, HeapLimits limits) : plan(makePlan(planName, limits)), traits_(plan->traits()) {}
  // Side records are the process's, and would outlive this heap.
  virtual ~FakeVm() {
    struct : WeakVisitor {
      Object* survivor(Object* /*object*/) override { return nullptr; }
      bool isYoungCollection() const override { return false; }
      bool isOld(Object* /*object*/) const override { return true; }
    } allDead;
    sweepSideRecords(allDead);
  }

  // May collect. Null stands for OutOfMemoryError.
  Object* make(const Layout& layout, size_t length = 0) {
    bool isInstance = layout.shape == Shape::Instance;
    size_t bytes = isInstance ? layout.instanceBytes : arrayBytes(layout.elementShift, length);
    Address memory = buffer_.top;
    if (bytes <= buffer_.limit - memory) {
      buffer_.top += bytes;
    } else if ((memory = allocateSlowly(bytes)) == 0) {
      return nullptr;
    }
    return isInstance ? Object::format(memory, layout)
                      : Object::formatArray(memory, layout, static_cast<int32_t>(length));
  }

  Object*& root(Object* object = nullptr) { return roots.emplace_back(object); }

  // Makes a node in front of `list`, linked through kFirst.
  bool prepend(Object*& list) {
    Object* node = make(kPair);
    if (node == nullptr) return false;
    field(node, kFirst) = list;  // Like compiled code, this marks no card of a new small object.
    list = node;
    return true;
  }

  void store(Object* object, size_t offset, Object* value) {
    field(object, offset) = value;
    if (traits_.marksCards) markCard(traits_.cardTableBias, addressOf(object) + offset);
  }

  uint8_t& card(Object* object, size_t offset) const {
    return *pointerAt<uint8_t>(traits_.cardTableBias + ((addressOf(object) + offset) >> kCardShift));
  }

  virtual CollectionReport collect(Effort effort, size_t wantedBytes = 0) {
    buffer_ = {};
    if (checking_) plan->verify(*this);
    CollectionReport report = plan->collect(*this, effort, wantedBytes);
    if (checking_) plan->verify(*this);
    ++collections;
    fullCollections += report.full ? 1 : 0;
    return report;
  }

  void checkEveryCollection() {
    checking_ = true;
    plan->poisonVacatedMemory();
  }

  std::vector<Object*> takePending() {
    std::vector<Object*> taken;
    while (pending_ != nullptr) {
      taken.push_back(pending_);
      pending_ = field(pending_, kFields.discoveredOffset);
      store(taken.back(), kFields.discoveredOffset, nullptr);
    }
    return taken;
  }

  void visitRoots(RootVisitor& visitor) override {
    for (int pass = 0; pass < 2; ++pass) {  // A VM may report a slot twice.
      for (Object*& slot : roots) visitor.visit(&slot);
      visitor.visit(&pending_);
    }
  }
  void sweepWeakTables(WeakVisitor& visitor) override {
    for (Object*& entry : weakTable) entry = entry == nullptr ? nullptr : visitor.survivor(entry);
    sweepSideRecords(visitor);
  }
  void objectMigrated(Object* object, MemoryId /*from*/, MemoryId /*to*/) override {
    migratedBytes += object->sizeBytes();
  }
  ReferenceFields referenceFields() override { return kFields; }
  Object** pendingReferences() override { return &pending_; }

  std::unique_ptr<Plan> plan;
  std::deque<Object*> roots;
  std::vector<Object*> weakTable;
  size_t collections = 0;
  size_t fullCollections = 0;
  size_t migratedBytes = 0;

 private:
  [[gnu::noinline]] Address allocateSlowly(size_t bytes) {
    Address memory = plan->allocate(&buffer_, bytes);
    bool wasFull = false;
    for (Effort effort : {Effort::Routine, Effort::Full, Effort::LastResort}) {
      if (memory != 0 || (effort == Effort::Full && wasFull)) continue;
      wasFull = collect(effort, bytes).full;
      memory = plan->allocate(&buffer_, bytes);
    }
    return memory;
  }

  PlanTraits traits_;
  AllocationBuffer buffer_;
  Object* pending_ = nullptr;
  bool checking_ = false;
};

}  // namespace ferry::gc::test

// Runs the statement that follows once for each plan, and names the plan if a check fails.
#define FOR_EACH_PLAN(name)                            \
  for (std::string_view name : ferry::gc::planNames()) \
    if (INFO("plan ", std::string(name)); true)
