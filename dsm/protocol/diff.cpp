#include "dsm/protocol/diff.h"

#include <cstring>
#include <type_traits>

#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

size_t maskBytesFor(size_t elements) { return (elements + 7) / 8; }

// With the size a constant, comparing or copying an element is one instruction.
template <typename Action>
auto withConstantSize(size_t elementBytes, Action action) {
  switch (elementBytes) {
    case 1: return action(std::integral_constant<size_t, 1>());
    case 2: return action(std::integral_constant<size_t, 2>());
    case 4: return action(std::integral_constant<size_t, 4>());
    default: FERRY_ASSERT(elementBytes == 8); return action(std::integral_constant<size_t, 8>());
  }
}

}  // namespace

Bytes diffOf(const Bytes& before, const Bytes& after, size_t elementBytes) {
  FERRY_ASSERT(before.size() == after.size());
  if (before == after) return {};
  return withConstantSize(elementBytes, [&](auto size) {
    size_t elements = after.size() / size;
    size_t end = maskBytesFor(elements);
    Bytes diff(end + after.size());
    for (size_t element = 0, at = after.size() % size; element < elements; element++, at += size) {
      if (std::memcmp(&before[at], &after[at], size) == 0) continue;
      diff[element / 8] |= 1U << element % 8;
      std::memcpy(&diff[end], &after[at], size);
      end += size;
    }
    diff.resize(end);
    return diff;
  });
}

void applyDiff(const Bytes& diff, Bytes& contents, size_t elementBytes) {
  if (diff.empty()) return;
  withConstantSize(elementBytes, [&](auto size) {
    size_t elements = contents.size() / size;
    size_t next = maskBytesFor(elements);
    FERRY_ASSERT(next <= diff.size());
    for (size_t element = 0, at = contents.size() % size; element < elements; element++, at += size) {
      if ((diff[element / 8] >> element % 8 & 1) == 0) continue;
      FERRY_ASSERT(next + size <= diff.size());
      std::memcpy(&contents[at], &diff[next], size);
      next += size;
    }
  });
}

}  // namespace ferry::dsm
