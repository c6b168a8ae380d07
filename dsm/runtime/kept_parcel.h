// A parcel that passes from one OS thread of a node to another. Its objects are global roots until it is opened.
#pragma once

#include "vm/heap/collection.h"
#include "vm/remote/remote_call.h"

namespace ferry::dsm {

class KeptParcel {
 public:
  explicit KeptParcel(vm::Parcel parcel) : parcel_(std::move(parcel)) {
    for (vm::Handle& object : parcel_.objects) {
      if (object) object = vm::Handle(vm::newGlobalRoot(object.get()));
    }
  }

  // Once. The objects become handles of the thread.
  vm::Parcel open(vm::Thread& thread) {
    for (vm::Handle& object : parcel_.objects) {
      if (!object) continue;
      vm::Handle global = std::exchange(object, thread.root(object.get()));
      vm::releaseGlobalRoot(const_cast<vm::Object**>(global.root()));
    }
    return std::move(parcel_);
  }

 private:
  vm::Parcel parcel_;
};

}  // namespace ferry::dsm
