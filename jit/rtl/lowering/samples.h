// The objects that a node would stand for in a typical call. They take the place of a profile.
#pragma once

#include <set>

#include "jit/ir/graph.h"

namespace ferry::jit::rtl {

class Samples {
 public:
  // `arguments` are in a frame, or null if there is no call.
  Samples(vm::Thread& thread, const Method& method, const vm::Slot* arguments);

  bool hasCall() const { return hasCall_; }
  // A few of them, none null. Their roots belong to the innermost HandleScope.
  std::vector<vm::Handle> of(Node* node) const;
  // What the object holds in the field, or in at most so many of its elements. None is null.
  std::vector<vm::Handle> follow(vm::Handle object, AliasClass cells, size_t most) const;

 private:
  void collect(Node* node, std::vector<vm::Handle>& found, std::set<const Node*>& openPhis) const;

  vm::Thread& thread_;
  bool hasCall_;
  std::vector<vm::Handle> arguments_;  // By position.
};

}  // namespace ferry::jit::rtl
