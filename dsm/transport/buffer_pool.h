// Buffers for frames are used again, so a steady flow of messages neither allocates nor touches fresh pages.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "gc/base/address.h"

namespace ferry::dsm {

struct Buffer {
  std::unique_ptr<uint8_t[]> data;
  size_t capacity = 0;
  size_t size = 0;

  std::span<uint8_t> bytes() const { return {data.get(), size}; }
};

class BufferPool {
 public:
  // The contents are undefined. A buffer that is too large for the pool has no data if the system refuses the memory.
  Buffer take(size_t size) {
    if (size > kLargestKept) return {std::unique_ptr<uint8_t[]>(new (std::nothrow) uint8_t[size]), size, size};
    Buffer buffer = takeSpare();
    if (buffer.data == nullptr || buffer.capacity < size) {
      buffer.capacity = std::bit_ceil(std::max(size, kSmallest));
      buffer.data = std::make_unique_for_overwrite<uint8_t[]>(buffer.capacity);
    }
    buffer.size = size;
    return buffer;
  }

  void give(Buffer buffer) {
    std::lock_guard lock(mutex_);
    if (buffer.capacity <= kLargestKept && spares_.size() < kMostKept) spares_.push_back(std::move(buffer));
  }

 private:
  static constexpr size_t kSmallest = 256;
  static constexpr size_t kLargestKept = 2 * kMiB;
  static constexpr size_t kMostKept = 16;

  Buffer takeSpare() {
    std::lock_guard lock(mutex_);
    if (spares_.empty()) return {};
    Buffer spare = std::move(spares_.back());
    spares_.pop_back();
    return spare;
  }

  std::mutex mutex_;
  std::vector<Buffer> spares_;
};

}  // namespace ferry::dsm
