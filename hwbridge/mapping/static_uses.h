// The program's static fields that a method names, itself or in the methods that it calls by name. No kernel can
// write one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vm/calls/calls.h"

namespace ferry::hwbridge {

class StaticUses {
 public:
  struct Use {
    const vm::Field* field;
    std::string name;  // "Count.clipped"
    bool isWritten;
  };

  // Loads the classes that the code names, and passes over what cannot be resolved. It does not enter the JDK.
  StaticUses(vm::Thread& thread, vm::Method& method);

  const std::vector<Use>& all() const { return uses_; }
  // The reason to fall back, if the code has a write, whether or not a call comes to it.
  std::optional<std::string> describeAnyWrite() const;

 private:
  // Returns the methods that it calls.
  std::vector<vm::Method*> scan(vm::Thread& thread, vm::Method& method);
  void note(const vm::Field& field, bool isWrite);

  std::vector<Use> uses_;
};

// What those fields hold at one moment. Its roots belong to the innermost HandleScope.
class StaticValues {
 public:
  struct Entry {
    const StaticUses::Use* use;
    vm::Value value;
  };

  StaticValues() = default;
  // Leaves out the fields of classes that are not initialised yet.
  StaticValues(vm::Thread& thread, const StaticUses& uses);

  const std::vector<Entry>& entries() const { return entries_; }
  // The reason to fall back, if one that the method writes has changed since.
  std::optional<std::string> describeChange(vm::Thread& thread) const;

 private:
  std::vector<Entry> entries_;
};

}  // namespace ferry::hwbridge
