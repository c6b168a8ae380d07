// Addresses and sizes.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ferry {

using Address = uintptr_t;

constexpr size_t kKiB = 1024;
constexpr size_t kMiB = 1024 * kKiB;
constexpr size_t kGiB = 1024 * kMiB;
constexpr size_t kPageBytes = 4 * kKiB;

// `alignment` is a power of two.
constexpr size_t alignUp(size_t value, size_t alignment) { return (value + alignment - 1) & ~(alignment - 1); }
constexpr size_t alignDown(size_t value, size_t alignment) { return value & ~(alignment - 1); }

inline Address addressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }

template <typename T>
T* pointerAt(Address address) {
  return reinterpret_cast<T*>(address);
}

}  // namespace ferry
