// What every plan owes its VM: allocation, limits, growth, and Java's order of clearing references.
#include <doctest/doctest.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <random>
#include <thread>

#include "gc/space/poison.h"
#include "tests/unit/gc/fake_vm.h"

namespace ferry::gc::test {
namespace {

size_t residentBytes() {
  size_t pages = 0;
  FILE* file = std::fopen("/proc/self/statm", "r");
  REQUIRE(std::fscanf(file, "%*u %zu", &pages) == 1);
  std::fclose(file);
  return pages * kPageBytes;
}

long pageFaults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

// Puts an array of `length` bytes on `list`. Returns the bytes that this took, or 0 if they were refused.
size_t keepArray(FakeVm& vm, Object*& list, size_t length) {
  Object* array = vm.prepend(list) ? vm.make(kBytes, length) : nullptr;
  if (array == nullptr) return 0;
  vm.store(list, kSecond, array);
  return kPair.instanceBytes + array->sizeBytes();
}

Object*& rootedReference(FakeVm& vm, const Layout& kind, Object*& target) {
  Object*& reference = vm.root(vm.make(kind));
  referent(reference) = target;
  return reference;
}

TEST_CASE("an unknown plan or an impossible heap is refused") {
  CHECK(makePlan("mark-sweep", {}) == nullptr);
  FOR_EACH_PLAN(plan) {
    CHECK(makePlan(plan, {})->name() == plan);
    CHECK(makePlan(plan, {.initialBytes = 100 * kMiB, .maximumBytes = kGiB})->capacityBytes() >= 100 * kMiB);
    CHECK_THROWS_AS(makePlan(plan, {.maximumBytes = SIZE_MAX}), std::bad_alloc);
    CHECK_THROWS_AS(makePlan(plan, {.maximumBytes = size_t{1} << 46}), std::bad_alloc);
  }
}

TEST_CASE("a small program touches little memory") {
  FOR_EACH_PLAN(plan) {
    size_t before = residentBytes();
    FakeVm vm(plan, 0);
    for (int count = 0; count < 10000; ++count) vm.make(kPair);
    CHECK(residentBytes() < before + 2 * kMiB);
  }
}

TEST_CASE("thousands of threads that allocate little waste little") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, kGiB);
    for (int thread = 0; thread < 5000; ++thread) {
      AllocationBuffer buffer;
      REQUIRE(vm.plan->allocate(&buffer, 32) != 0);
    }
    CHECK(vm.plan->usedBytes() < 3 * kMiB);
  }
}

TEST_CASE("threads that allocate at once get disjoint memory within the limit") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, 4 * kMiB);
    std::vector<std::vector<AddressRange>> grants(4);
    std::vector<std::jthread> threads;
    threads.reserve(grants.size());
    for (std::vector<AddressRange>& mine : grants) {
      threads.emplace_back([&] {
        for (size_t count = 1;; ++count) {
          size_t bytes = count % 2000 == 0 ? kLargeObjectBytes : 16;
          Address memory = vm.plan->allocate(nullptr, bytes);
          if (memory == 0) break;
          mine.push_back({memory, memory + bytes});
        }
      });
    }
    threads.clear();
    std::vector<AddressRange> all;
    for (const auto& mine : grants) all.insert(all.end(), mine.begin(), mine.end());
    std::ranges::sort(all, {}, &AddressRange::begin);
    CHECK(std::ranges::adjacent_find(all, [](auto low, auto high) { return low.end > high.begin; }) == all.end());
    size_t grantedBytes = 0;
    for (AddressRange grant : all) grantedBytes += grant.bytes();
    CHECK(grantedBytes == vm.plan->usedBytes());
    CHECK(grantedBytes <= 4 * kMiB);
  }
}

TEST_CASE("nearly all of the maximum can be live, in objects of any size") {
  constexpr size_t kMaximum = 32 * kMiB;
  using Lengths = std::pair<size_t, size_t>;
  FOR_EACH_PLAN(plan) for (Lengths lengths : {Lengths{0, 64}, {20000, 1}, {32768, 1}, {0, 100000}, {500000, 1}}) {
    CAPTURE(lengths.first);
    FakeVm vm(plan, kMaximum);
    std::mt19937 random(1);
    Object*& list = vm.root();
    size_t keptBytes = 0;
    while (size_t bytes = keepArray(vm, list, lengths.first + random() % lengths.second)) keptBytes += bytes;
    CHECK(keptBytes > kMaximum / 100 * 97);
    CHECK(keptBytes <= kMaximum);
    CHECK(vm.collections < 20);
    list = nullptr;
    CHECK(vm.make(kBytes, kMaximum - 16) != nullptr);
    CHECK(vm.make(kBytes, kMaximum) == nullptr);
  }
}

TEST_CASE("a heap that is nine tenths live goes on working") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, 16 * kMiB);
    Object*& table = vm.root(vm.make(kObjects, 14 * kKiB));
    for (size_t count = 0; count < 100000; ++count) {
      Object* array = vm.make(kBytes, 1024);
      REQUIRE(array != nullptr);
      vm.store(table, element(count % table->length()), array);
    }
  }
}

TEST_CASE("a heap that is all but full fails soon, and leaves room for the handler") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, 16 * kMiB);
    Object*& hog = vm.root(vm.make(kBytes, 16 * kMiB - 64 * kKiB));
    REQUIRE(hog != nullptr);
    while (vm.make(kPair) != nullptr && vm.collections < 100) {
    }
    CHECK(vm.collections < 12);
    CHECK(vm.make(kPair) != nullptr);
    for (int count = 0; count < 20; ++count) vm.collect(Effort::Full);
    CHECK(vm.plan->allocate(nullptr, 32) != 0);
  }
}

TEST_CASE("the heap grows with the live size, and gives memory back when that shrinks") {
  FOR_EACH_PLAN(plan) for (size_t length : {1000, 100000}) {
    CAPTURE(length);
    size_t before = residentBytes();
    FakeVm vm(plan, kGiB);
    CHECK(vm.plan->capacityBytes() <= 8 * kMiB);
    Object*& list = vm.root();
    for (size_t keptBytes = 0; keptBytes < 128 * kMiB;) {
      keptBytes += keepArray(vm, list, length);
      std::memset(field(list, kSecond)->at<void>(kElementsOffset), 1, length);
    }
    CHECK(vm.collections < 12);
    vm.collect(Effort::Full);
    size_t peak = residentBytes() - before;
    list = nullptr;
    vm.collect(Effort::Full);
    CHECK(vm.plan->usedBytes() == 0);
    CHECK(vm.plan->capacityBytes() <= 32 * kMiB);
    CHECK(residentBytes() < before + peak / 2);
  }
}

TEST_CASE("dropped large arrays are reused without page faults") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, 64 * kMiB);
    std::mt19937 random(2);
    Object*& latest = vm.root();
    auto churn = [&] {
      for (int count = 0; count < 300; ++count) {
        latest = vm.make(kBytes, 100 * kKiB + random() % (2 * kMiB));
        std::memset(latest->at<void>(kElementsOffset), 1, latest->length());
      }
    };
    churn();
    long before = pageFaults();
    churn();
    CHECK(pageFaults() - before < 16 * static_cast<long>(kMiB / kPageBytes));  // Of 300 MB.
    if (vm.plan->traits().marksCards) CHECK(vm.fullCollections == 0);
  }
}

TEST_CASE("a long list is copied in the order in which it is walked") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, 64 * kMiB);
    Object*& list = vm.root();
    for (int count = 0; count < 300000; ++count) keepArray(vm, list, 0);
    vm.collect(Effort::Full);
    size_t adjacent = 0;
    for (Object* node = list; node != nullptr; node = field(node, kFirst)) {
      adjacent += addressOf(field(node, kFirst)) == addressOf(node) + kPair.instanceBytes ? 1 : 0;
    }
    CHECK(adjacent == 300000 - 1);
  }
}

TEST_CASE("a stale pointer finds poison, even after more allocation") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, 64 * kMiB);
    vm.checkEveryCollection();
    Object* small = vm.root(vm.make(kPair));
    Object* large = vm.make(kBytes, kMiB);
    vm.collect(Effort::Routine);
    vm.make(kPair);
    CHECK(*small->at<uint8_t>(kSecond) == kPoisonByte);
    CHECK(*large->at<uint8_t>(kMiB) == kPoisonByte);
  }
}

TEST_CASE("weak references are cleared before finalization, and phantom ones after it") {
  FOR_EACH_PLAN(plan) for (Effort effort : {Effort::Routine, Effort::Full}) {
    FakeVm vm(plan, 64 * kMiB);
    vm.checkEveryCollection();
    Object*& target = vm.root(vm.make(kPair));
    Object*& weak = rootedReference(vm, kWeak, target);
    Object*& finalizer = rootedReference(vm, kFinal, target);
    Object*& phantom = rootedReference(vm, kPhantom, target);
    vm.weakTable.push_back(target);
    target = nullptr;

    vm.collect(effort);
    CHECK(vm.takePending() == std::vector{finalizer, weak});
    CHECK(referent(weak) == nullptr);
    CHECK(field(finalizer, kFields.nextOffset) == finalizer);
    vm.collect(effort);
    CHECK(vm.takePending().empty());
    REQUIRE(referent(finalizer) != nullptr);
    CHECK(referent(phantom) == referent(finalizer));
    CHECK(vm.weakTable[0] == referent(finalizer));

    referent(finalizer) = nullptr;
    vm.collect(Effort::Full);
    CHECK(vm.takePending() == std::vector{phantom});
    CHECK(referent(phantom) == nullptr);
    CHECK(vm.weakTable[0] == nullptr);
  }
}

TEST_CASE("soft references give way only when memory runs out") {
  FOR_EACH_PLAN(plan) {
    FakeVm vm(plan, 16 * kMiB);
    Object*& target = vm.root(vm.make(kBytes, 10 * kMiB));
    Object*& soft = rootedReference(vm, kSoft, target);
    target = nullptr;
    vm.collect(Effort::Routine);
    vm.collect(Effort::Full);
    CHECK(referent(soft) != nullptr);
    CHECK(vm.make(kBytes, 10 * kMiB) != nullptr);
    CHECK(referent(soft) == nullptr);
  }
}

}  // namespace
}  // namespace ferry::gc::test
