// Objects that cannot be refused may take any plan's heap beyond its maximum.
#include <doctest/doctest.h>

#include <utility>

#include "tests/unit/gc/fake_vm.h"

namespace ferry::gc::test {
namespace {

TEST_CASE("an overdrawn heap survives collections, refuses other objects, and recovers") {
  for (std::string_view name : planNames()) {
    INFO(name);
    FakeVm vm(name, {.maximumBytes = 4 * kMiB, .overdraftBytes = 8 * kMiB});
    vm.checkEveryCollection();
    Object*& list = vm.root();
    while (Address memory = vm.plan->overdraw(kPair.instanceBytes)) {
      Object* node = Object::format(memory, kPair);
      field(node, kFirst) = std::exchange(list, node);
    }
    CHECK(vm.plan->usedBytes() == 12 * kMiB);
    for (Effort effort : {Effort::Routine, Effort::Full}) CHECK(vm.collect(effort).usedBytesAfter == 12 * kMiB);
    CHECK(vm.make(kLeaf) == nullptr);

    list = nullptr;
    vm.collect(Effort::Full);
    list = Object::formatArray(vm.plan->overdraw(arrayBytes(0, 10 * kMiB)), kBytes, 10 * kMiB);
    CHECK(vm.make(kLeaf) == nullptr);
    list = nullptr;
    CHECK(vm.make(kBytes, 3 * kMiB) != nullptr);
  }
}

}  // namespace
}  // namespace ferry::gc::test
