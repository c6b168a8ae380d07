#include "gc/plan/verifier.h"

#include <array>
#include <cinttypes>
#include <cstdio>
#include <unordered_set>
#include <vector>

#include "gc/base/assert.h"
#include "gc/base/pages.h"
#include "gc/plan/plan.h"
#include "gc/plan/slots.h"

namespace ferry::gc {

namespace {

// Which words of a space belong to the objects seen so far.
class SpaceMarks {
 public:
  explicit SpaceMarks(AddressRange used) : used_(used), groups_(used.bytes() / kObjectAlignment / kGroupWords + 1) {}

  AddressRange used() const { return used_; }

  bool startsObject(Address object) const {
    size_t word = wordOf(object);
    return (groups_[word / kGroupWords].starts >> word % kGroupWords & 1) != 0;
  }

  // False if the object overlaps one that was marked before.
  bool mark(Address object, size_t bytes) {
    size_t word = wordOf(object);
    groups_[word / kGroupWords].starts |= uint64_t{1} << word % kGroupWords;
    for (size_t end = wordOf(object + bytes); word < end;) {
      size_t count = std::min(end - word, kGroupWords - word % kGroupWords);
      uint64_t bits = ~uint64_t{0} >> (kGroupWords - count) << word % kGroupWords;
      uint64_t& covered = groups_[word / kGroupWords].covered;
      if ((covered & bits) != 0) return false;
      covered |= bits;
      word += count;
    }
    return true;
  }

 private:
  static constexpr size_t kGroupWords = 64;
  struct Group {
    uint64_t starts = 0;
    uint64_t covered = 0;
  };

  size_t wordOf(Address address) const { return (address - used_.begin) / kObjectAlignment; }

  AddressRange used_;
  std::vector<Group> groups_;
};

class Verifier final : public RootVisitor {
 public:
  Verifier(VmBinding& vm, const std::vector<const BumpSpace*>& spaces,
           const std::vector<const LargeObjectSpace*>& largeSpaces, Generations generations)
      : largeSpaces_(largeSpaces), generations_(generations), referentOffset_(vm.referenceFields().referentOffset) {
    for (const BumpSpace* space : spaces) spaces_.emplace_back(space->used());
  }

  void visit(Object** slot) override {
    if (*slot != nullptr) reach({.holder = 0, .slot = addressOf(slot), .target = addressOf(*slot)});
    while (!unscanned_.empty()) {
      Address object = unscanned_.back();
      unscanned_.pop_back();
      scan(object);
    }
  }

 private:
  struct Edge {
    Address holder;  // Zero for a root.
    Address slot;
    Address target;
  };

  void scan(Address object) {
    bool needsCards = generations_.cards != nullptr && !isYoung(object);
    auto check = [&](Address slot) {
      Edge edge{object, slot, loadWord(slot)};
      if (edge.target == 0) return;
      reach(edge);
      if (needsCards && isYoung(edge.target) && !generations_.cards->isDirty(slot)) {
        fail(edge, "is young, but the old slot's card is clean");
      }
    };
    const Layout& layout = layoutOf(object);
    if (layout.shape == Shape::ReferenceArray) {
      AddressRange slots = elementSlots(object);
      for (Address slot = slots.begin; slot != slots.end; slot += kReferenceBytes) check(slot);
    } else {
      for (uint32_t offset : layout.referenceOffsets) check(object + offset);
      if (layout.strength != Strength::Strong) check(object + referentOffset_);
    }
  }

  void reach(const Edge& edge) {
    if (edge.target % kObjectAlignment != 0) fail(edge, "is misaligned");
    for (SpaceMarks& space : spaces_) {
      if (!space.used().contains(edge.target)) continue;
      if (space.startsObject(edge.target)) return;
      size_t bytes = checkHeader(edge);
      if (bytes >= kLargeObjectBytes || bytes > space.used().end - edge.target) fail(edge, "has an impossible size");
      if (!space.mark(edge.target, bytes)) fail(edge, "overlaps another object");
      return scanLater(edge.target);
    }
    reachLarge(edge);
  }

  void reachLarge(const Edge& edge) {
    if (!seenLarge_.insert(edge.target).second) return;
    const LargeObjectSpace* space = largeSpaceOf(edge.target);
    size_t allocatedBytes = space != nullptr ? space->allocatedBytes(edge.target) : 0;
    if (allocatedBytes == 0) fail(edge, "is no object in a live space");
    if (checkHeader(edge) != allocatedBytes) fail(edge, "has an impossible size");
    scanLater(edge.target);
  }

  void scanLater(Address object) {
    if (layoutOf(object).shape != Shape::PrimitiveArray) unscanned_.push_back(object);
  }

  // Returns the object's size.
  size_t checkHeader(const Edge& edge) {
    const Object* object = pointerAt<Object>(edge.target);
    uint32_t classWord = object->classWord();
    uint32_t& known = knownClasses_[classWord / alignof(Layout) % knownClasses_.size()];
    if (classWord == 0 || (known != classWord && !isLayout(classWord))) fail(edge, "has no valid class");
    known = classWord;
    if (object->layout().shape != Shape::Instance && object->length() < 0) fail(edge, "has an impossible size");
    return object->sizeBytes();
  }

  bool isLayout(Address address) {
    if (address % alignof(Layout) != 0 || address + sizeof(Layout) > layoutsEnd_) return false;
    // Layouts share one mapping, so the system need only be asked about a new lowest address.
    if (address < lowestLayout_) {
      if (!isMapped(address)) return false;
      lowestLayout_ = address;
    }
    const Layout& layout = *pointerAt<Layout>(address);
    if (layout.shape != Shape::Instance) return layout.shape <= Shape::ReferenceArray && layout.elementShift <= 3;
    return layout.instanceBytes >= kHeaderBytes && layout.instanceBytes % kObjectAlignment == 0 &&
           layout.strength <= Strength::Phantom;
  }

  const LargeObjectSpace* largeSpaceOf(Address object) const {
    for (const LargeObjectSpace* space : largeSpaces_) {
      if (space->range().contains(object)) return space;
    }
    return nullptr;
  }

  bool isYoung(Address object) const {
    return largeSpaceOf(object) != nullptr ? LargeObjectSpace::isYoung(object) : generations_.nursery.contains(object);
  }

  [[noreturn, gnu::cold]] static void fail(const Edge& edge, const char* fault) {
    std::array<char, 96> origin{};
    if (edge.holder == 0) {
      std::snprintf(origin.data(), origin.size(), "the root at %#" PRIxPTR, edge.slot);
    } else {
      std::snprintf(origin.data(), origin.size(), "offset %zu of %#" PRIxPTR " (class %#x)", edge.slot - edge.holder,
                    edge.holder, pointerAt<Object>(edge.holder)->classWord());
    }
    std::array<char, 256> message{};
    std::snprintf(message.data(), message.size(), "corrupt heap: %s refers to %#" PRIxPTR ", which %s", origin.data(),
                  edge.target, fault);
    fatal(message.data());
  }

  std::vector<SpaceMarks> spaces_;
  const std::vector<const LargeObjectSpace*>& largeSpaces_;
  Generations generations_;
  uint32_t referentOffset_;
  std::vector<Address> unscanned_;
  std::unordered_set<Address> seenLarge_;
  std::array<uint32_t, 1024> knownClasses_{};
  Address layoutsEnd_ = addressOf(allocateLayoutMemory(0));
  Address lowestLayout_ = layoutsEnd_;
};

}  // namespace

void verifyHeap(VmBinding& vm, const std::vector<const BumpSpace*>& spaces,
                const std::vector<const LargeObjectSpace*>& largeSpaces, Generations generations) {
  Verifier verifier(vm, spaces, largeSpaces, generations);
  vm.visitRoots(verifier);
}

}  // namespace ferry::gc
