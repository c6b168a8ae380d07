// What a collector needs to know about a class: how big its objects are, and where their references lie.
//
// Invariant: every Layout lies below 2 GiB (see allocateLayoutMemory), so a header names it in 32 bits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace ferry::gc {

enum class Shape : uint8_t { Instance, PrimitiveArray, ReferenceArray };

// How an instance of java.lang.ref.Reference holds its referent. All other objects are Strong.
enum class Strength : uint8_t { Strong, Soft, Weak, Final, Phantom };

struct Layout {
  Shape shape = Shape::Instance;
  Strength strength = Strength::Strong;
  uint8_t elementShift = 0;    // Arrays: log2 of an element's size.
  uint32_t instanceBytes = 0;  // Instances: the size with the header, a multiple of 8.
  // Instances: where the references are, ascending. A referent that is not held strongly is left out.
  std::span<const uint32_t> referenceOffsets;
};

// Nearly all of the gigabyte in which Linux places low mappings.
constexpr size_t kLayoutSpaceBytes = size_t{960} << 20;

// Zeroed, 8-byte-aligned memory for a Layout and whatever its owner puts behind it; null when the space is used up.
// Thread-safe.
void* allocateLayoutMemory(size_t bytes);

}  // namespace ferry::gc
