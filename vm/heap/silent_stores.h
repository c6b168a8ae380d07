// A silent store writes the value that is already there. If this node has a readable copy, such a store is dropped
// instead of asking for ownership. That is as if the program had said `if (x != value) x = value`.
//
// Only plain stores are dropped, since a volatile or atomic one also orders other accesses. Values are compared by
// their bits, so 0.0 differs from -0.0.
#pragma once

#include "vm/objects/class.h"

namespace ferry::vm {

// String.hash and String.hashIsZero. Every node computes the same value, and can compute it again if it is lost. So
// where silent stores are dropped, these are written into any readable copy.
bool isHashCache(const Field& field);

// For a plain store whose bytes are closed to writes. True if it is dealt with, and false if the caller must open the
// bytes and make it. Never blocks or collects.
bool tryStoreWithoutOwnership(Object* object, size_t offset, const void* value, size_t bytes);

template <typename T>
bool tryStoreWithoutOwnership(Object* object, size_t offset, T value) {
  return tryStoreWithoutOwnership(object, offset, static_cast<const void*>(&value), sizeof(T));
}

}  // namespace ferry::vm
