#include "jit/rtl/dataflow/dataflow.h"

#include <algorithm>

namespace ferry::jit::rtl {

size_t Loop::indexInParent() const { return std::ranges::find(parent->children, this) - parent->children.begin(); }

bool Loop::contains(const Loop* other) const {
  while (other != nullptr && other != this) other = other->parent;
  return other != nullptr;
}

std::vector<Value*> findLiveValues(Dataflow& dataflow) {
  std::vector<Value*> roots;
  if (dataflow.result != nullptr) roots.push_back(dataflow.result);
  dataflow.root().forEachLoop([&](Loop& loop) {
    if (loop.parent != nullptr) roots.insert(roots.end(), {loop.enters, loop.repeats});
    std::ranges::copy_if(loop.effects, std::back_inserter(roots),
                         [](const Value* effect) { return effect->kind != Kind::Load; });
  });
  std::vector<Value*> live;
  forEachAncestor(roots, [&](Value* value) {
    live.push_back(value);
    return true;
  });
  std::ranges::sort(live, {}, &Value::id);
  return live;
}

}  // namespace ferry::jit::rtl
