// The small Integers and Longs that valueOf gives out, for code that stands in for that method.
#pragma once

#include "vm/loading/loader.h"
#include "vm/objects/class.h"

namespace ferry::vm {

constexpr int64_t kLowestCachedBox = -128;

// The static field with the array of them; null until that has been filled.
inline const Field* findBoxCache(const Class& box) {
  Class* holder = Loader::boot().findLoaded(box.name + "$" + box.name.substr(box.name.rfind('/') + 1) + "Cache");
  return holder != nullptr && holder->isInitialized() ? holder->findDeclaredField("cache") : nullptr;
}

}  // namespace ferry::vm
