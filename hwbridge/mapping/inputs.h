// A manifest's paths, such as `this.rows[0].length`, bound to one method's slots and to the fields of its classes.
#pragma once

#include "hwbridge/manifest/manifest.h"
#include "hwbridge/mapping/names.h"
#include "hwbridge/mmu/held_objects.h"

namespace ferry::hwbridge {

class BoundInputs {
 public:
  // Throws an InputError with the manifest's line.
  BoundInputs(vm::Thread& thread, const Manifest& manifest, const vm::Method& method, const ClassLister& list);

  std::vector<vm::BasicType> types() const;
  // The arguments are in a frame. Throws a KernelFault at a null, or at an index that is out of bounds.
  std::vector<uint64_t> evaluate(vm::Thread& thread, const vm::Slot* arguments, HeldObjects& objects) const;

 private:
  struct Step {
    enum class Kind : uint8_t { Field, Element, Length };
    Kind kind;
    uint32_t offsetOrIndex;
    vm::BasicType type;
  };

  struct Path {
    std::string text;
    std::optional<uint64_t> constant;
    int slot = 0;
    vm::BasicType type = vm::BasicType::Int;
    std::vector<Step> steps;
  };

  static Path bind(vm::Thread& thread, const Input& input, const vm::Method& method, const ClassLister& list);
  static vm::Slot follow(vm::Thread& thread, const Path& path, vm::Slot value);

  std::vector<Path> paths_;
};

// Throws an InputError.
vm::Class& loadNamedType(vm::Thread& thread, const vm::Class& from, std::string_view descriptor);

}  // namespace ferry::hwbridge
