// Where dual-semispace puts objects, with one, two and three memories.
#include <doctest/doctest.h>

#include <random>
#include <utility>

#include "gc/space/large_object_space.h"
#include "tests/unit/gc/fake_vm.h"

namespace ferry::gc::test {
namespace {

constexpr MemoryId kFpga = 1;

struct DualVm : FakeVm {
  DualVm(size_t hostBytes, const std::vector<size_t>& deviceBytes) : FakeVm("dual-semispace", hostBytes, deviceBytes) {
    checkEveryCollection();
  }

  Object*& preferring(MemoryId memory, const Layout& layout, size_t length = 0) {
    Object*& object = root(make(layout, length));
    plan->prefer(object, memory);
    return object;
  }
};

TEST_CASE("an object of any size moves at the next collection, alone, and comes back") {
  for (size_t length : {4, 100000}) {
    DualVm vm(16 * kMiB, {4 * kMiB});
    Object*& array = vm.preferring(kFpga, kObjects, length);
    Object*& alias = vm.root(array);
    Object* child = vm.make(kPair);
    vm.store(array, element(length - 1), child);
    vm.store(child, kFirst, array);
    vm.weakTable.push_back(array);
    CHECK(memoryOf(array) == kHostMemory);

    for (MemoryId memory : {kFpga, kFpga, kHostMemory}) {
      vm.plan->prefer(array, memory);
      vm.collect(Effort::Routine);
      child = field(array, element(length - 1));
      CHECK(memoryOf(array) == memory);
      CHECK(memoryOf(child) == kHostMemory);
      CHECK((alias == array && field(child, kFirst) == array && vm.weakTable[0] == array));
    }
    CHECK(vm.migratedBytes == 2 * array->sizeBytes());
  }
}

TEST_CASE("a preference keeps nothing alive") {
  DualVm vm(16 * kMiB, {4 * kMiB});
  vm.preferring(kFpga, kBytes, 100) = nullptr;
  vm.collect(Effort::Full);
  CHECK(vm.plan->usedBytes() == 0);
  CHECK(vm.migratedBytes == 0);
}

TEST_CASE("residents keep their room, and the longest waiting gets it in the collection that frees it") {
  DualVm vm(16 * kMiB, {kMiB});
  Object*& last = vm.root();
  Object*& resident = vm.preferring(kFpga, kBytes, 700 * kKiB);
  Object*& next = vm.preferring(kFpga, kBytes, 700 * kKiB);
  last = vm.make(kBytes, 700 * kKiB);
  vm.plan->prefer(last, kFpga);
  for (int count = 0; count < 2; count++) {
    vm.collect(Effort::Full);
    CHECK((memoryOf(resident) == kFpga && memoryOf(next) == kHostMemory && memoryOf(last) == kHostMemory));
  }
  resident = nullptr;
  vm.collect(Effort::Full);
  CHECK((memoryOf(next) == kFpga && memoryOf(last) == kHostMemory));
}

TEST_CASE("a large object stays put within its memory, and in its memory while it is pinned") {
  DualVm vm(16 * kMiB, {4 * kMiB});
  Object*& array = vm.preferring(kFpga, kBytes, kMiB);
  Address onHost = addressOf(array);
  LargeObjectSpace::pin(onHost);
  vm.collect(Effort::Full);
  CHECK(addressOf(array) == onHost);
  LargeObjectSpace::unpin(onHost);
  vm.collect(Effort::Full);
  Address onFpga = addressOf(array);
  CHECK(memoryOf(array) == kFpga);
  CHECK((onFpga + kElementsOffset) % 64 == 0);
  vm.collect(Effort::Full);
  CHECK(addressOf(array) == onFpga);
}

TEST_CASE("memory runs out only when every memory is full, and the host takes back what it can") {
  for (size_t length : {1000, 100000}) {
    CAPTURE(length);
    DualVm vm(4 * kMiB, {6 * kMiB, 2 * kMiB});
    Object*& list = vm.root();
    size_t keptBytes = 0;
    while (Object* array = vm.prepend(list) ? vm.make(kBytes, length) : nullptr) {
      vm.store(list, kSecond, array);
      keptBytes += kPair.instanceBytes + array->sizeBytes();
    }
    CHECK(keptBytes > 12 * kMiB / 100 * 96);
    CHECK(keptBytes <= 12 * kMiB);
    CHECK(vm.migratedBytes <= 8 * kMiB);  // Nothing went to and fro.

    Object*& spilled = vm.root();
    for (Object* node = list; node != nullptr && spilled == nullptr; node = field(node, kFirst)) {
      Object* array = field(node, kSecond);
      if (array != nullptr && memoryOf(array) != kHostMemory) spilled = array;
    }
    REQUIRE(spilled != nullptr);
    list = nullptr;
    vm.collect(Effort::Full);
    CHECK(memoryOf(spilled) == kHostMemory);
  }
}

TEST_CASE("each doubling of what has spilled costs only a collection or two") {
  for (size_t length : {1000, 40000}) {
    CAPTURE(length);
    DualVm vm(kMiB, {24 * kMiB, 24 * kMiB});
    Object*& list = vm.root();
    auto growTo = [&](size_t bytes) {
      while (vm.plan->usedBytes() < bytes) {
        REQUIRE(vm.prepend(list));
        Object* array = vm.make(kBytes, length);
        REQUIRE(array != nullptr);
        REQUIRE(std::exchange(*array->at<uint8_t>(kElementsOffset + length - 1), 7) == 0);
        vm.store(list, kSecond, array);
      }
      return vm.collections;
    };
    size_t collectionsBefore = growTo(5 * kMiB);
    CHECK(growTo(40 * kMiB) - collectionsBefore <= 6);
    for (Object* node = list; node != nullptr; node = field(node, kFirst)) {
      REQUIRE(*field(node, kSecond)->at<uint8_t>(kElementsOffset + length - 1) == 7);
    }

    list = nullptr;
    vm.collect(Effort::Full);
    CHECK(vm.plan->usedBytes() == 0);
    CHECK(memoryOf(vm.make(kPair)) == kHostMemory);
  }
}

TEST_CASE("an array that the host cannot hold is born in another memory") {
  DualVm vm(2 * kMiB, {kMiB, 16 * kMiB});
  Object*& array = vm.root(vm.make(kBytes, 10 * kMiB));
  REQUIRE(array != nullptr);
  CHECK(memoryOf(array) == 2);
  CHECK(vm.make(kBytes, 10 * kMiB) == nullptr);
  array = nullptr;
  CHECK(vm.make(kBytes, 10 * kMiB) != nullptr);
}

TEST_CASE("a random graph keeps its shape while its nodes change memory and the memories overflow") {
  constexpr size_t kNodes = 200;
  for (unsigned seed = 0; seed < 4; seed++) {
    CAPTURE(seed);
    DualVm vm(kMiB, {2 * kMiB, 256 * kKiB});
    std::mt19937 random(seed);
    vm.roots.resize(kNodes);
    std::vector<uint32_t> idOfChild(kNodes);
    for (uint32_t id = 1; id < 10000; id++) {
      size_t index = random() % kNodes;
      Object* node = vm.make(kObjects, 1 + random() % (random() % 8 == 0 ? 8000 : 500));
      if (node != nullptr) {
        node->lockWord() = id;
        Object* child = vm.roots[random() % kNodes];
        vm.store(node, element(node->length() - 1), child);
        idOfChild[index] = child != nullptr ? child->lockWord().load() : 0;
      }
      vm.roots[index] = node;
      if (Object* other = vm.roots[random() % kNodes]) vm.plan->prefer(other, random() % 3);
      if (id % 100 != 0) continue;
      vm.collect(Effort::Routine);
      for (index = 0; index < kNodes; index++) {
        if ((node = vm.roots[index]) == nullptr) continue;
        Object* child = field(node, element(node->length() - 1));
        REQUIRE((child != nullptr ? child->lockWord().load() : 0) == idOfChild[index]);
      }
    }
    CHECK(vm.migratedBytes > 4 * kMiB);
  }
}

}  // namespace
}  // namespace ferry::gc::test
