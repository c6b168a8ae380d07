// A heap of plain arrays behind the Host interface, with one latency for every burst.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "hwbridge/device/kernel.h"

namespace ferry::hwbridge {

class FakeHost final : public Host {
 public:
  uint64_t latency = 3;
  uint64_t reads = 0;

  template <typename Element>
  FerryAddress add(FerryType type, const std::vector<Element>& elements) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(elements.data());
    arrays_.push_back({{elements.size(), sizeof(Element), type}, {bytes, bytes + elements.size() * sizeof(Element)}});
    return uint64_t{arrays_.size()} << FERRY_OFFSET_BITS;
  }

  template <typename Element>
  std::vector<Element> elementsOf(FerryAddress address) {
    const std::vector<uint8_t>& bytes = arrayAt(address).bytes;
    const auto* first = reinterpret_cast<const Element*>(bytes.data());
    return {first, first + bytes.size() / sizeof(Element)};
  }

  uint64_t read(const FerryBurst& burst, void* data) override {
    ++reads;
    Array& array = arrayAt(burst.address);
    uint64_t offset = offsetOf(burst.address);
    std::memset(data, 0, burst.bytes);
    if (offset == FERRY_LENGTH_OFFSET) {
      std::memcpy(data, &array.shape.length, std::min<size_t>(burst.bytes, 8));
    } else if (offset + burst.bytes - burst.slack > array.bytes.size()) {
      throw KernelFault("a read is out of bounds");
    } else {
      std::memcpy(data, &array.bytes[offset], std::min<size_t>(burst.bytes, array.bytes.size() - offset));
    }
    return latency;
  }

  uint64_t write(const FerryBurst& burst, const void* data, const uint8_t* strobes) override {
    Array& array = arrayAt(burst.address);
    for (size_t index = 0; index < burst.bytes; ++index) {
      if (strobes != nullptr && strobes[index] == 0) continue;
      if (offsetOf(burst.address) + index >= array.bytes.size()) throw KernelFault("a write is out of bounds");
      array.bytes[offsetOf(burst.address) + index] = static_cast<const uint8_t*>(data)[index];
    }
    return latency;
  }

  uint64_t timeScratchBurst(const FerryBurst&) override { return latency; }

  uint64_t expose(FerryAddress array, uint64_t /*cycle*/, const void*& data) override {
    data = arrayAt(array).bytes.data();
    return latency;
  }

  FerryArray describe(FerryAddress array) override { return arrayAt(array).shape; }

  FerryAddress newArray(vm::BasicType elementType, int32_t length) override {
    FerryArray shape{static_cast<uint64_t>(length), 1U << vm::sizeShift(elementType),
                     static_cast<FerryType>(elementType)};
    arrays_.push_back({shape, std::vector<uint8_t>(shape.length * shape.elementBytes)});
    return uint64_t{arrays_.size()} << FERRY_OFFSET_BITS;
  }

 private:
  struct Array {
    FerryArray shape;
    std::vector<uint8_t> bytes;
  };

  static uint64_t offsetOf(FerryAddress address) { return address & ((uint64_t{1} << FERRY_OFFSET_BITS) - 1); }

  Array& arrayAt(FerryAddress address) {
    uint64_t handle = address >> FERRY_OFFSET_BITS;
    if (handle == 0 || handle > arrays_.size()) throw KernelFault("no such object");
    return arrays_[handle - 1];
  }

  std::vector<Array> arrays_;
};

}  // namespace ferry::hwbridge
