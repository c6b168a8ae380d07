// Finds reachable objects without moving or changing any. The world is stopped while a marker is in use.
#pragma once

#include <bitset>
#include <memory>
#include <unordered_map>
#include <vector>

#include "gc/object/vm_binding.h"
#include "gc/plan/slots.h"

namespace ferry::vm {

class HeapMarker final : public gc::RootVisitor {
 public:
  void visit(gc::Object** slot) override { mark(*slot); }

  void mark(gc::Object* object) {
    if (object == nullptr) return;
    Address chunk = addressOf(object) / kChunkBytes;
    if (chunk != lastChunk_) lastMarks_ = &marksByChunk_[lastChunk_ = chunk];
    auto bit = (*lastMarks_)[addressOf(object) % kChunkBytes / gc::kObjectAlignment];
    if (bit) return;
    bit = true;
    unscanned_.push_back(object);
  }

  // Calls `found` once for each object that is strongly reachable from those marked so far. It may mark more.
  template <typename Found>
  void drain(Found found) {
    while (!unscanned_.empty()) {
      gc::Object* object = unscanned_.back();
      unscanned_.pop_back();
      found(object);
      gc::forEachReference(object, [&](gc::Object* referent) { mark(referent); });
    }
  }

 private:
  static constexpr size_t kChunkBytes = 256 * kKiB;
  using Marks = std::bitset<kChunkBytes / gc::kObjectAlignment>;

  std::unordered_map<Address, Marks> marksByChunk_;
  Address lastChunk_ = 0;
  Marks* lastMarks_ = nullptr;
  std::vector<gc::Object*> unscanned_;
};

}  // namespace ferry::vm
