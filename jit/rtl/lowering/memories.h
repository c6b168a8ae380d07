// Divides the heap into the memories of a dataflow: one for each field, and one for the elements of each region.
#pragma once

#include "jit/rtl/lowering/regions.h"

namespace ferry::jit::rtl {

class Memories {
 public:
  // Throws a Refusal.
  Memories(WholeMethod& whole, Dataflow& dataflow);

  Memory& ofAccess(const Node& access);
  Memory& ofLengths(Node* array) { return ofHeader(array, vm::kKernelLengthOffset, "length"); }
  Memory& ofClasses(Node* object) { return ofHeader(object, vm::kKernelClassOffset, "class"); }
  // Null stands for the whole method.
  bool isWrittenIn(const Memory& memory, const jit::Loop* loop) const;
  const std::vector<Class*>& classesOf(Node* object) { return regions_.of(object).classes; }
  bool isReturned(Node* allocation);
  // Tells the memories of its arrays which value makes them.
  void noteAllocation(const Node* allocation, Value* value);

 private:
  Memory& ofHeader(Node* object, uint64_t offset, std::string_view name);
  Memory& add(Memory memory);
  void addSizes(Memory& memory, const Region& region);
  void refuseEscape(Node* store);

  WholeMethod& whole_;
  Dataflow& dataflow_;
  Regions regions_;
  bool writesAliases_ = false;  // In the typical call. Arrays are then told apart by their types alone.
  std::vector<Node*> stores_;
  std::vector<Node*> results_;
  std::map<std::pair<const Region*, AliasClass>, Memory*> cells_;
  std::map<std::pair<const Region*, uint64_t>, Memory*> headers_;
  std::set<std::pair<Memory*, const Region*>> members_;
  std::multimap<const Memory*, const Block*> writers_;
};

}  // namespace ferry::jit::rtl
