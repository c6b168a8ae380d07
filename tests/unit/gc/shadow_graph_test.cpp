// A seeded mutator changes the heap and a shadow graph alike, and compares them after every collection.
// A full collection must do exactly what Java's reachability rules say; a young one may do less, and never more.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>

#include "tests/unit/gc/fake_vm.h"

namespace ferry::gc::test {
namespace {

using Id = uint32_t;  // Zero is null.
using Ids = std::set<Id>;

struct Node {
  const Layout* layout = nullptr;
  size_t bytes = 0;
  std::map<size_t, Id> fields;  // By offset; the null ones may be missing.
  Id referent = 0;
  bool retired = false;  // A final reference that has been pending.
};

// What a full collection has to do.
struct Verdict {
  Ids strong;
  Ids alive;
  Ids pending;
};

Id idOf(Object* object) { return object == nullptr ? 0 : object->status() >> kStatusPayloadShift; }
uint8_t fillOf(Id id) { return static_cast<uint8_t>(id % 255 + 1); }

class ShadowedVm final : public FakeVm {
 public:
  ShadowedVm(std::string_view planName, size_t maximumBytes, unsigned seed)
      : FakeVm(planName, maximumBytes), maximumBytes_(maximumBytes), random_(seed) {
    roots.resize(kRootCount);
    if (seed % 2 == 0) checkEveryCollection();
  }

  void step(size_t stepsPerCollection) {
    if (below(stepsPerCollection) == 0) {
      size_t choice = below(10);
      collect(choice < 7 ? Effort::Routine : choice < 9 ? Effort::Full : Effort::LastResort);
    }
    size_t choice = below(100);
    if (choice < 60) return addObject();
    if (choice < 94) return link(pick(), pick());
    if (choice < 99) return link(pick(), nullptr);
    setRoot(pick());
  }

  CollectionReport collect(Effort effort, size_t wantedBytes = 0) override {
    bool clearsSoft = effort == Effort::LastResort || maximumBytes_ - liveBytes_ < maximumBytes_ / 10;
    Verdict verdict = judge(clearsSoft);
    CollectionReport report = FakeVm::collect(effort, wantedBytes);
    REQUIRE(report.usedBytesAfter <= maximumBytes_);

    std::vector<Object*> pending = takePending();
    Ids pendingIds;
    for (Object* reference : pending) {
      REQUIRE(pendingIds.insert(idOf(reference)).second);
      settle(idOf(reference), verdict);
    }
    if (report.full) {
      REQUIRE(pendingIds == verdict.pending);
      liveBytes_ = 0;
      for (Id id : verdict.alive) liveBytes_ += nodes_[id].bytes;
      REQUIRE(report.usedBytesAfter == liveBytes_);
    }
    compareGraphs(pending);
    compareWeakTable(verdict, report.full);
    for (Object* reference : pending) {
      if (&reference->layout() == &kFinal) runFinalizer(reference);
    }
    return report;
  }

  std::map<Strength, size_t> pendingCounts;
  size_t failedAllocations = 0;

 private:
  static constexpr size_t kRootCount = 48;

  size_t below(size_t bound) { return random_() % bound; }

  void setRoot(Object* object) {
    size_t index = below(kRootCount);
    roots[index] = object;
    rootIds_[index] = idOf(object);
  }

  // The end of a short random walk. It passes through referents too, as Reference.get() does.
  Object* pick() {
    Object* object = roots[below(kRootCount)];
    for (size_t steps = below(8); object != nullptr && steps != 0; --steps) {
      const Node& node = nodes_[idOf(object)];
      Object* next = nullptr;
      if ((node.layout == &kSoft || node.layout == &kWeak) && below(2) == 0) {
        next = referent(object);
      } else if (!node.fields.empty()) {
        next = field(object, std::next(node.fields.begin(), static_cast<long>(below(node.fields.size())))->first);
      }
      if (next != nullptr) object = next;
    }
    return object;
  }

  void link(Object* from, Object* to) {
    if (from == nullptr) return;
    const Layout& layout = from->layout();
    size_t offset = kFirst;
    if (&layout == &kObjects && from->length() != 0) {
      offset = element(below(4) == 0 ? from->length() - 1 : below(from->length()));
    } else if (layout.referenceOffsets.empty()) {
      return;
    } else if (layout.strength == Strength::Strong) {
      offset = layout.referenceOffsets[below(layout.referenceOffsets.size())];
    }
    store(from, offset, to);
    nodes_[idOf(from)].fields[offset] = idOf(to);
  }

  Object* makeAnything() {
    size_t choice = below(100);
    if (choice < 25) return make(kPair);
    if (choice < 40) return make(kWide);
    if (choice < 45) return make(kLeaf);
    if (choice < 55) return make(kBytes, below(400));
    if (choice < 72) return make(kObjects, below(40));
    if (choice < 75) return make(kObjects, below(4400));  // On both sides of the large-object limit.
    if (choice < 77) return make(kObjects, 4090 + below(8000));
    if (choice < 79) return make(kBytes, below(150000));
    if (choice < 80) return make(kLargeInstance);
    return make(*std::array{&kSoft, &kWeak, &kFinal, &kPhantom}[below(4)]);
  }

  void addObject() {
    Object* object = makeAnything();
    if (object == nullptr) {
      ++failedAllocations;
      for (size_t count = 0; count < kRootCount; ++count) setRoot(nullptr);
      return;
    }
    auto id = static_cast<Id>(nodes_.size());
    Node& node = nodes_.emplace_back(Node{.layout = &object->layout(), .bytes = object->sizeBytes(), .fields = {}});
    REQUIRE((object->status() == 0 && object->lockWord() == 0 && bodyIs(object, 0)));
    object->status() = id << kStatusPayloadShift | kWriteGuardBit;
    object->lockWord() = ~id;
    if (node.layout == &kBytes)
      std::fill(object->at<uint8_t>(kElementsOffset), object->at<uint8_t>(node.bytes), fillOf(id));
    if (node.layout->strength != Strength::Strong) {
      referent(object) = pick();
      node.referent = idOf(referent(object));
    }
    link(object, pick());
    if (below(16) == 0) {
      weakTable.push_back(object);
      weakIds_.push_back(id);
    }
    if (below(12) == 0) {
      setRoot(object);
    } else {
      link(pick(), object);
    }
  }

  static bool bodyIs(Object* object, uint8_t value) {
    const uint8_t* body = object->at<uint8_t>(kElementsOffset);
    size_t bytes = object->sizeBytes() - kElementsOffset;
    return bytes == 0 || (body[0] == value && std::equal(body, body + bytes - 1, body + 1));
  }

  void runFinalizer(Object* reference) {
    if (below(4) == 0) setRoot(referent(reference));
    if (below(4) == 0) return;  // Still queued, so it holds its referent strongly.
    referent(reference) = nullptr;
    nodes_[idOf(reference)].referent = 0;
  }

  void mark(Id id, bool clearsSoft, Ids& alive, std::vector<Id>& discovered) const {
    for (std::vector<Id> work{id}; !work.empty();) {
      Id next = work.back();
      work.pop_back();
      if (next == 0 || !alive.insert(next).second) continue;
      const Node& node = nodes_[next];
      for (auto [offset, target] : node.fields) work.push_back(target);
      if (node.retired || (node.layout == &kSoft && !clearsSoft)) {
        work.push_back(node.referent);
      } else if (node.referent != 0) {
        discovered.push_back(next);
      }
    }
  }

  Verdict judge(bool clearsSoft) const {
    Verdict verdict;
    std::vector<Id> discovered;
    for (Id id : rootIds_) mark(id, clearsSoft, verdict.alive, discovered);
    verdict.strong = verdict.alive;
    auto makePending = [&](const Layout& kind) {
      std::vector<Id> referents;
      for (Id id : discovered) {
        if (nodes_[id].layout != &kind || verdict.alive.contains(nodes_[id].referent)) continue;
        verdict.pending.insert(id);
        referents.push_back(nodes_[id].referent);
      }
      return referents;
    };
    for (size_t known = 0; known != discovered.size();) {
      known = discovered.size();
      makePending(kSoft);
      makePending(kWeak);
      for (Id id : makePending(kFinal)) mark(id, clearsSoft, verdict.alive, discovered);
    }
    makePending(kPhantom);
    return verdict;
  }

  void settle(Id reference, const Verdict& verdict) {
    Node& node = nodes_[reference];
    ++pendingCounts[node.layout->strength];
    REQUIRE((node.referent != 0 && !node.retired && !verdict.strong.contains(node.referent)));
    if (node.layout == &kFinal) {
      node.retired = true;
      node.fields[kFields.nextOffset] = reference;
    } else {
      node.referent = 0;
    }
  }

  void compareGraphs(std::vector<Object*> work) {
    for (size_t index = 0; index < kRootCount; ++index) {
      REQUIRE(idOf(roots[index]) == rootIds_[index]);
      work.push_back(roots[index]);
    }
    addresses_.clear();
    while (!work.empty()) {
      Object* object = work.back();
      work.pop_back();
      if (object == nullptr) continue;
      auto [entry, isNew] = addresses_.emplace(idOf(object), object);
      if (entry->second != object) FAIL("object ", idOf(object), " has two copies");
      if (isNew && !matchesNode(object, work)) FAIL("object ", idOf(object), " differs from its shadow");
    }
  }

  bool matchesNode(Object* object, std::vector<Object*>& children) const {
    Id id = idOf(object);
    const Node& node = nodes_.at(id);
    bool same = &object->layout() == node.layout && object->sizeBytes() == node.bytes && object->lockWord() == ~id &&
                object->status() == (id << kStatusPayloadShift | kWriteGuardBit);
    if (node.layout == &kBytes) same &= bodyIs(object, fillOf(id));
    for (auto [offset, target] : node.fields) same &= idOf(children.emplace_back(field(object, offset))) == target;
    if (node.layout->strength != Strength::Strong)
      same &= idOf(children.emplace_back(referent(object))) == node.referent;
    return same;
  }

  void compareWeakTable(const Verdict& verdict, bool full) {
    for (size_t index = 0; index < weakTable.size(); ++index) {
      Id id = weakIds_[index];
      if (addresses_.contains(id)) REQUIRE(weakTable[index] == addresses_[id]);
      if (full) REQUIRE(idOf(weakTable[index]) == (verdict.alive.contains(id) ? id : 0));
      if (weakTable[index] == nullptr) weakIds_[index] = 0;
    }
    std::erase(weakTable, nullptr);
    std::erase(weakIds_, 0);
  }

  size_t maximumBytes_;
  std::mt19937_64 random_;
  std::deque<Node> nodes_{1};
  std::array<Id, kRootCount> rootIds_{};
  std::vector<Id> weakIds_;
  std::map<Id, Object*> addresses_;
  size_t liveBytes_ = 0;
};

TEST_CASE("the heap follows its shadow through frequent collections of every effort") {
  FOR_EACH_PLAN(plan) for (unsigned seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    ShadowedVm vm(plan, 64 * kMiB, seed);
    for (int step = 0; step < 15000; ++step) vm.step(/*stepsPerCollection=*/100);
    CHECK(vm.pendingCounts.size() == 4);
  }
}

TEST_CASE("the heap follows its shadow when only allocation causes collections") {
  FOR_EACH_PLAN(plan) for (unsigned seed = 10; seed < 14; ++seed) {
    CAPTURE(seed);
    ShadowedVm vm(plan, 256 * kMiB, seed);
    for (int step = 0; step < 40000; ++step) vm.step(/*stepsPerCollection=*/SIZE_MAX);
    CHECK(vm.collections > 0);
    CHECK(vm.failedAllocations == 0);
  }
}

TEST_CASE("the heap follows its shadow while it keeps running out of memory") {
  FOR_EACH_PLAN(plan) for (unsigned seed = 20; seed < 24; ++seed) {
    CAPTURE(seed);
    ShadowedVm vm(plan, 256 * kKiB, seed);
    for (int step = 0; step < 15000; ++step) vm.step(/*stepsPerCollection=*/500);
    CHECK(vm.failedAllocations > 0);
  }
}

}  // namespace
}  // namespace ferry::gc::test
