// Checks the reachable heap. It shares no tracing code with the evacuator, and changes nothing.
//
// A reference is plausible if it is aligned, lies in the used part of a space, finds a sane class there, and names
// an object that ends within that space and overlaps no other reachable object.
#pragma once

#include <vector>

#include "gc/object/vm_binding.h"
#include "gc/space/bump_space.h"
#include "gc/space/card_table.h"
#include "gc/space/large_object_space.h"

namespace ferry::gc {

// For a plan that marks cards: small objects are young inside `nursery`, and old outside it.
struct Generations {
  const CardTable* cards = nullptr;
  AddressRange nursery;
};

// Aborts at the first fault, naming the slot and what is wrong with it.
void verifyHeap(VmBinding& vm, const std::vector<const BumpSpace*>& spaces,
                const std::vector<const LargeObjectSpace*>& largeSpaces, Generations generations = {});

}  // namespace ferry::gc
