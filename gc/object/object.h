// The object header: twelve bytes, in three words.
//
//    0  class    the 32-bit address of the object's Layout; the same for life, and meaningful on this node only
//    4  lock     owned by the VM's monitors
//    8  status   [ identity hash, or see side_record.h : 28 | side record | guards: synchronize, write, read ]
//   12  an array's length, or an instance's first small field
//   16  an array's elements
//
// Objects are 8-byte aligned and references are plain 64-bit addresses. While a collector copies an object, the
// first eight bytes of the old copy hold the new address with bit 0 set.
#pragma once

#include <atomic>

#include "gc/base/address.h"
#include "gc/object/layout.h"

namespace ferry::gc {

constexpr size_t kObjectAlignment = 8;
constexpr uint32_t kClassOffset = 0;
constexpr uint32_t kLockOffset = 4;
constexpr uint32_t kStatusOffset = 8;
constexpr uint32_t kHeaderBytes = 12;
constexpr uint32_t kLengthOffset = 12;
constexpr uint32_t kElementsOffset = 16;
constexpr uint32_t kReferenceBytes = 8;

// Bits of the status word. A guard bit sends that kind of access to the guard's slow path.
constexpr uint32_t kReadGuardBit = 1U << 0;
constexpr uint32_t kWriteGuardBit = 1U << 1;
constexpr uint32_t kSynchronizationGuardBit = 1U << 2;
constexpr uint32_t kGuardBits = kReadGuardBit | kWriteGuardBit | kSynchronizationGuardBit;
constexpr uint32_t kSideRecordBit = 1U << 3;
constexpr uint32_t kStatusPayloadShift = 4;

constexpr size_t arrayBytes(uint8_t elementShift, size_t length) {
  return alignUp(kElementsOffset + (length << elementShift), kObjectAlignment);
}

class Object {
 public:
  Object() = delete;

  // Makes an object of zeroed memory.
  static Object* format(Address memory, const Layout& layout) {
    auto* object = pointerAt<Object>(memory);
    object->classWord_ = static_cast<uint32_t>(addressOf(&layout));
    return object;
  }
  static Object* formatArray(Address memory, const Layout& layout, int32_t length) {
    Object* array = format(memory, layout);
    *array->at<int32_t>(kLengthOffset) = length;
    return array;
  }

  uint32_t classWord() const { return classWord_; }
  const Layout& layout() const { return *pointerAt<Layout>(classWord_); }
  std::atomic<uint32_t>& lockWord() { return lockWord_; }
  std::atomic<uint32_t>& status() { return status_; }
  int32_t length() const { return *at<int32_t>(kLengthOffset); }

  size_t sizeBytes() const {
    const Layout& type = layout();
    return type.shape == Shape::Instance ? type.instanceBytes : arrayBytes(type.elementShift, length());
  }

  // Unbarriered. For collectors, guards and the VM's access interface; nothing else looks inside an object.
  template <typename T>
  T* at(size_t offset) const {
    return pointerAt<T>(addressOf(this) + offset);
  }

 private:
  uint32_t classWord_;
  std::atomic<uint32_t> lockWord_;
  std::atomic<uint32_t> status_;
};

}  // namespace ferry::gc
