#include "hwbridge/profiler/news.h"

#include <algorithm>

#include "vm/diagnostics/object_trace.h"

namespace ferry::hwbridge {
namespace {

constexpr size_t kMostObjects = 16;
constexpr size_t kMostSamples = 1 << 16;

}  // namespace

News::Sizes News::look(std::span<const vm::Handle> arguments) {
  std::array<vm::Object*, kMostObjects> near{};
  size_t count = 0;
  auto add = [&](vm::Object* object) {
    if (object != nullptr && count < near.size() && std::ranges::count(near, object) == 0) near[count++] = object;
  };
  for (vm::Handle argument : arguments) add(argument.get());
  Sizes sizes;
  uint32_t newestBefore = newestSerial_;
  for (size_t next = 0; next < count; next++) {
    vm::Object* object = near[next];
    const gc::Layout& layout = object->layout();
    for (uint32_t offset : layout.referenceOffsets) add(*object->at<vm::Object*>(offset));
    if (layout.shape == gc::Shape::Instance) continue;
    size_t bytes = object->sizeBytes() - gc::kElementsOffset;
    if (layout.shape == gc::Shape::ReferenceArray) {
      for (int32_t index = 0; index < std::min<int32_t>(object->length(), kMostObjects); index++)
        add(object->at<vm::Object*>(gc::kElementsOffset)[index]);
    } else if (bytes >= sizeof(Sample)) {
      sizes.newBytes += static_cast<double>(bytes) * newShareOf(object, newestBefore);
    }
    sizes.allBytes += static_cast<double>(bytes);
  }
  return sizes;
}

double News::newShareOf(vm::Object* array, uint32_t newestBefore) {
  Sample now;
  size_t words = (array->sizeBytes() - gc::kElementsOffset) / sizeof(uint64_t);
  for (size_t index = 0; index < now.size(); index++) {
    now[index] = array->at<uint64_t>(gc::kElementsOffset)[(2 * index + 1) * words / (2 * now.size())];
  }
  uint32_t serial = vm::serialOf(array);
  newestSerial_ = std::max(newestSerial_, serial);
  if (samplesBySerial_.size() == kMostSamples) samplesBySerial_.clear();
  auto [before, isUnknown] = samplesBySerial_.try_emplace(serial, now);
  // Serials only grow, so an unknown low one may just have been forgotten.
  if (isUnknown) return serial > newestBefore ? 1 : 0;
  double changed = 0;
  for (size_t index = 0; index < now.size(); index++) changed += now[index] != before->second[index] ? 1 : 0;
  before->second = now;
  return changed / static_cast<double>(now.size());
}

}  // namespace ferry::hwbridge
