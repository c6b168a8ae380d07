// This node's part in marking for the cluster-wide collection. Nothing moves, and the world is stopped.
#pragma once

#include <bitset>
#include <unordered_map>

#include "dsm/heap/shared_objects.h"
#include "dsm/protocol/node.h"

namespace ferry::dsm {

class Marker final : public gc::RootVisitor {
 public:
  Marker(NodeId self, const Node& node, const SharedObjects& objects) : self_(self), node_(node), objects_(objects) {}

  void visit(Object** slot) override { reach(*slot); }
  void reach(Object* object);
  // Traces all that has been reached, and returns the units of the shared objects among it.
  std::vector<UnitId> drain();

  bool isMarked(Object* object);

 private:
  static constexpr size_t kRegionBytes = 256 * kKiB;
  using Region = std::bitset<kRegionBytes / gc::kObjectAlignment>;

  Region::reference bitOf(Object* object);
  bool holdsReferentWeakly(Object* reference) const;
  void scan(Object* object);

  const NodeId self_;
  const Node& node_;
  const SharedObjects& objects_;
  std::unordered_map<Address, Region> regions_;
  std::vector<Object*> unscanned_;
  std::vector<UnitId> reached_;
};

}  // namespace ferry::dsm
