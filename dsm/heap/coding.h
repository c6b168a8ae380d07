// The VM's own parts of a frame. Numbers are unsigned LEB128, and a list or a text begins with its length.
//
// A reader checks the form of a frame, so that a false length costs neither time nor memory. Whoever acts on it then
// checks that what it names exists. That catches faults, not malice: a peer can run any code here anyway.
#pragma once

#include <limits>
#include <span>
#include <string_view>

#include "dsm/protocol/ids.h"
#include "dsm/protocol/malformed_frame.h"
#include "vm/support/leb128.h"

namespace ferry::dsm {

using ByteSpan = std::span<const uint8_t>;

class Writer {
 public:
  void number(uint64_t value) { vm::leb128::append(bytes, value); }

  void raw(const void* data, size_t count) {
    bytes.insert(bytes.end(), static_cast<const uint8_t*>(data), static_cast<const uint8_t*>(data) + count);
  }
  void raw(ByteSpan data) { raw(data.data(), data.size()); }

  void block(ByteSpan data) {
    number(data.size());
    raw(data);
  }

  void text(std::string_view value) { block({reinterpret_cast<const uint8_t*>(value.data()), value.size()}); }

  void numbers(std::span<const uint32_t> values) {
    number(values.size());
    for (uint32_t value : values) number(value);
  }

  Bytes bytes;
};

class Reader {
 public:
  explicit Reader(ByteSpan bytes) : rest_(bytes) {}

  // In its shortest form, and no more than T holds.
  template <typename T = uint64_t>
  T number() {
    std::optional<uint64_t> value = vm::leb128::take(rest_);
    require(value && *value <= static_cast<uint64_t>(std::numeric_limits<T>::max()));
    return static_cast<T>(*value);
  }

  // The length of a list, each of whose items takes a byte or more.
  size_t count() {
    size_t items = number();
    require(items <= rest_.size());
    return items;
  }

  ByteSpan raw(size_t bytes) {
    require(bytes <= rest_.size());
    ByteSpan first = rest_.first(bytes);
    rest_ = rest_.subspan(bytes);
    return first;
  }

  ByteSpan block() { return raw(number()); }

  std::string_view text() {
    ByteSpan data = block();
    return {reinterpret_cast<const char*>(data.data()), data.size()};
  }

  std::vector<uint32_t> numbers() {
    std::vector<uint32_t> values(count());
    for (uint32_t& value : values) value = number<uint32_t>();
    return values;
  }

  ByteSpan rest() const { return rest_; }

 private:
  ByteSpan rest_;
};

// The first byte of every frame. Only those of the first two kinds touch the heap, or go through the protocol.
enum class FrameKind : uint8_t {
  Protocol,
  BarePost,
  RawRead,
  RawData,
  RawWrites,
  RawWritesDone,
  StartOutcome,
  Load,
  MoveOrder,
  Clock,
  Event,
  Warning,
  ReportRequest,
  Report,
};

inline Writer startFrame(FrameKind kind) { return {{static_cast<uint8_t>(kind)}}; }

}  // namespace ferry::dsm
