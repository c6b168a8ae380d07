// The one door to the heap: every field and element that C++ code touches is reached through here, with the run's
// barriers applied. Any access may therefore block and collect.
//
// T is a primitive (bool, int8_t, uint16_t, int16_t, int32_t, int64_t, float, double) or Handle. Offsets are in
// bytes from the start of the object. Callers check for null and for bounds.
#pragma once

#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "vm/heap/barriers.h"
#include "vm/heap/silent_stores.h"
#include "vm/objects/class.h"
#include "vm/runtime/cluster.h"

namespace ferry::vm::heap {

enum class Order : uint8_t { Plain, Volatile };

// A range counts as one access.
inline void countAccess(Thread& thread, Handle object, size_t bytes, gc::Access access) {
  if (runConfig().barriers.counts) [[unlikely]] {
    (access == gc::Access::Read ? thread.counts.reads : thread.counts.writes)++;
    if (bytes > sizeof(Slot)) thread.counts.rangeBytes += bytes;
    applyWatch(object.get(), bytes, access);
  }
}

// The object may move; afterwards the access must be made at once.
inline bool applyGuard(Thread& thread, Handle object, size_t offset, size_t bytes, gc::Access access,
                       IfNoRoom ifNoRoom = IfNoRoom::Overdraw) {
  if (runConfig().barriers.guard != nullptr && !gc::isOpen(object.get(), offset, bytes, access)) [[unlikely]] {
    return runConfig().barriers.guard->open(thread, object, offset, bytes, access, ifNoRoom);
  }
  return true;
}

// What lies in memory for a T.
template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, Handle>, Object*, T>;

namespace detail {

template <typename T>
Stored<T>* open(Thread& thread, Handle object, size_t offset, gc::Access access, Order order) {
  countAccess(thread, object, sizeof(Stored<T>), access);
  applyGuard(thread, object, offset, sizeof(Stored<T>), order == Order::Volatile ? gc::synchronizing(access) : access);
  return object.get()->at<Stored<T>>(offset);
}

template <typename T>
Stored<T> unwrap(T value) {
  if constexpr (std::is_same_v<T, Handle>) {
    return value.get();
  } else {
    return value;
  }
}

template <typename T>
T wrap(Thread& thread, Stored<T> value) {
  if constexpr (std::is_same_v<T, Handle>) {
    return thread.root(value);
  } else {
    return value;
  }
}

template <typename T>
T read(Thread& thread, Stored<T>* slot, Order order) {
  Stored<T> value;
  if (order == Order::Volatile) {
    __atomic_load(slot, &value, __ATOMIC_SEQ_CST);
  } else {
    std::memcpy(&value, slot, sizeof value);
  }
  return wrap<T>(thread, value);
}

template <typename T>
void afterStore(Stored<T>* slot) {
  if (std::is_same_v<T, Handle> && runConfig().barriers.marksCards) markCard(slot);
}

}  // namespace detail

// Plain accesses may be unaligned.
template <typename T>
T load(Thread& thread, Handle object, size_t offset, Order order = Order::Plain) {
  return detail::read<T>(thread, detail::open<T>(thread, object, offset, gc::Access::Read, order), order);
}

// For a reference that the program asks for, and which may thus lead to an object of any size. If that is another
// node's, and this one has no room for a replica, this throws where `load` would overdraw the heap.
Result<Handle> loadForProgram(Thread& thread, Handle object, size_t offset, Order order = Order::Plain);

template <typename T>
void store(Thread& thread, Handle object, size_t offset, std::type_identity_t<T> value, Order order = Order::Plain) {
  if (order == Order::Plain && !gc::isOpen(object.get(), offset, sizeof(Stored<T>), gc::Access::Write) &&
      tryStoreWithoutOwnership(object.get(), offset, detail::unwrap(value))) [[unlikely]] {
    return countAccess(thread, object, sizeof(Stored<T>), gc::Access::Write);
  }
  Stored<T>* slot = detail::open<T>(thread, object, offset, gc::Access::Write, order);
  Stored<T> stored = detail::unwrap(value);
  if (order == Order::Volatile) {
    __atomic_store(slot, &stored, __ATOMIC_SEQ_CST);
  } else {
    std::memcpy(slot, &stored, sizeof stored);
  }
  detail::afterStore<T>(slot);
}

// Returns the value that was found.
template <typename T>
T compareAndExchange(Thread& thread, Handle object, size_t offset, T expected, T desired) {
  Stored<T>* slot = detail::open<T>(thread, object, offset, gc::Access::Write, Order::Volatile);
  Stored<T> found = detail::unwrap(expected);
  __atomic_compare_exchange_n(slot, &found, detail::unwrap(desired), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  detail::afterStore<T>(slot);
  return detail::wrap<T>(thread, found);
}

inline int32_t length(Handle array) { return array.get()->length(); }
inline size_t contentBytes(Handle array) { return size_t(length(array)) << array.get()->layout().elementShift; }

template <typename T>
constexpr size_t elementOffset(size_t index) {
  return gc::kElementsOffset + index * sizeof(Stored<T>);
}

template <typename T>
T loadElement(Thread& thread, Handle array, size_t index) {
  return load<T>(thread, array, elementOffset<T>(index));
}

// Makes no ArrayStoreException check.
template <typename T>
void storeElement(Thread& thread, Handle array, size_t index, std::type_identity_t<T> value) {
  store<T>(thread, array, elementOffset<T>(index), value);
}

// For a type that is known only at run time. A reference in a Slot is raw: root it or return it at once.
Slot loadSlot(Thread& thread, Handle object, size_t offset, BasicType type, Order order = Order::Plain);
void storeSlot(Thread& thread, Handle object, size_t offset, BasicType type, Slot value, Order order = Order::Plain);

// Ranges of primitives. Copies may overlap.
void readBytes(Thread& thread, Handle object, size_t offset, void* to, size_t bytes);
void writeBytes(Thread& thread, Handle object, size_t offset, const void* from, size_t bytes);
void copyBytes(Thread& thread, Handle from, size_t fromOffset, Handle to, size_t toOffset, size_t bytes);
// Makes no ArrayStoreException check.
Result<void> copyReferences(Thread& thread, Handle from, size_t fromIndex, Handle to, size_t toIndex, size_t count);
// The part of that which compiled code calls, once it has applied the guard itself.
void moveReferences(Object** to, Object* const* from, size_t count);

template <typename T>
std::vector<T> readArray(Thread& thread, Handle array) {
  std::vector<T> elements(length(array));
  readBytes(thread, array, gc::kElementsOffset, elements.data(), elements.size() * sizeof(T));
  return elements;
}

// For accesses that are not the program's own, such as a kernel's. Guards and card marks apply; nothing is counted.
namespace uncounted {

void readBytes(Thread& thread, Handle object, size_t offset, void* to, size_t bytes);
void writeBytes(Thread& thread, Handle object, size_t offset, const void* from, size_t bytes);
Handle loadReference(Thread& thread, Handle object, size_t offset);
void storeReference(Thread& thread, Handle object, size_t offset, Handle value);

}  // namespace uncounted

// A stable address for a range of primitives, valid even while the thread is blocked. It is the object's own memory,
// pinned, if the object is large and cannot be closed; otherwise it is a copy.
class Lease {
 public:
  Lease(Thread& thread, Handle object, size_t offset, size_t bytes);

  void* data() const { return data_; }
  bool isCopy() const { return copy_ != nullptr; }

 private:
  struct Unpin {
    void operator()(Object* object) const;
  };

  std::unique_ptr<Object, Unpin> pinned_;
  std::unique_ptr<uint8_t[]> copy_;
  void* data_;
};

}  // namespace ferry::vm::heap
