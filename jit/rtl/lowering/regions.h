// Which references may be the same object. Each root, such as a parameter, starts as a region of its own, and so does
// each field or element that is read from a region. Regions become one where references meet: at a phi or a store.
// (Steensgaard, "Points-to analysis in almost linear time".)
//
// That two parameters are different arrays is an assumption, which C would need `restrict` for. It is made only if it
// holds in the typical call, and the MMU faults a call in which it does not.
#pragma once

#include <set>

#include "jit/rtl/lowering/whole_method.h"

namespace ferry::jit::rtl {

struct Region {
  std::string name;
  unsigned id;
  bool isFresh = false;  // All its objects are made during the call.
  std::vector<Node*> allocations = {};
  std::map<AliasClass, Region*> children = {};
  Region* mergedInto = nullptr;

  // From the typical call.
  std::vector<Class*> classes = {};
  uint64_t objects = 0;
  uint64_t longestArray = 0;
  bool isAliased = false;  // One of its objects can be reached in two ways.

  bool reaches(const Region& other) const;
};

class Regions {
 public:
  explicit Regions(const WholeMethod& whole, Graph& graph);

  Region& of(Node* reference);
  // Where the references in those cells of the region lead.
  Region& childOf(Region& region, AliasClass cells);

 private:
  Region& add(std::string name);
  Region& find(Node* reference);
  void merge(Region& left, Region& right);
  void survey();

  const WholeMethod& whole_;
  std::deque<Region> regions_;
  std::map<Node*, Region*> byNode_;
  std::vector<Node*> roots_;
};

}  // namespace ferry::jit::rtl
