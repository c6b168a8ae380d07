// How much of the data that a method is given is new to it. The rest could have stayed beside its kernel since an
// earlier call, and need not cross the link again.
//
// Only the arrays of primitives near the arguments are looked at, and only a few words of each.
#pragma once

#include <array>
#include <span>
#include <unordered_map>

#include "vm/objects/handle.h"

namespace ferry::hwbridge {

class News {
 public:
  struct Sizes {
    double allBytes = 0;
    double newBytes = 0;  // Never seen before, or changed since the last look.
  };

  // Before a call, and again after it, so that what the call itself writes is no news. Never collects.
  Sizes look(std::span<const vm::Handle> arguments);

 private:
  using Sample = std::array<uint64_t, 8>;

  double newShareOf(vm::Object* array, uint32_t newestBefore);

  std::unordered_map<uint32_t, Sample> samplesBySerial_;
  uint32_t newestSerial_ = 0;
};

}  // namespace ferry::hwbridge
