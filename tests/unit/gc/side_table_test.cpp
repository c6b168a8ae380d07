#include "gc/object/side_table.h"

#include <doctest/doctest.h>

#include "tests/unit/gc/fake_vm.h"

namespace ferry::gc::test {
namespace {

constinit SideTable<uint64_t> weights;
constinit SideTable<uint8_t> colours;

TEST_CASE("an entry of a side table follows its object, and is cleared when the object dies") {
  FakeVm vm("semispace", 16 * kMiB);
  Object*& survivor = vm.root(vm.make(kLeaf));
  SideRecord& ofDead = ensureSideRecord(vm.make(kLeaf));
  weights[ensureSideRecord(survivor)] = 7;
  CHECK(colours[ensureSideRecord(survivor)] == 0);
  colours[ensureSideRecord(survivor)] = 1;
  weights[ofDead] = UINT64_MAX;
  colours[ofDead] = 2;

  vm.collect(Effort::Full);

  CHECK(weights[*findSideRecord(survivor)] == 7);
  CHECK(colours[*findSideRecord(survivor)] == 1);
  SideRecord& reused = ensureSideRecord(vm.make(kLeaf));
  REQUIRE(&reused == &ofDead);
  CHECK(weights[reused] == 0);
  CHECK(colours[reused] == 0);
}

}  // namespace
}  // namespace ferry::gc::test
