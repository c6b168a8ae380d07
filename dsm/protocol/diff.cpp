#include "dsm/protocol/diff.h"

#include <bit>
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

bool isDiffOf(const Bytes& diff, size_t contentsBytes, size_t unitBytes, size_t elementBytes) {
  if (diff.empty()) return true;
  size_t elements = contentsBytes / elementBytes;
  size_t maskBytes = maskBytesFor(elements);
  if (contentsBytes < unitBytes || diff.size() < maskBytes) return false;
  for (size_t element = 0; element < elements - unitBytes / elementBytes; element++) {
    if ((diff[element / 8] >> element % 8 & 1) != 0) return false;
  }
  size_t changed = 0;
  for (size_t at = 0; at < maskBytes; at++) changed += std::popcount(diff[at]);
  return diff.size() == maskBytes + changed * elementBytes;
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
