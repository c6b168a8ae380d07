// This node's part in marking for the cluster-wide collection. Nothing moves, and the world is stopped.
//
// Invariant: a class loader is reached on all nodes that know it, or on none. A node that reaches one marks its token,
// and every other node watches that token as if it held it weakly.
#pragma once

#include <bitset>
#include <unordered_map>

#include "dsm/heap/shared_objects.h"
#include "dsm/protocol/node.h"
#include "vm/runtime/live_loaders.h"

namespace ferry::dsm {

class Marker final : public gc::RootVisitor {
 public:
  // Begins with the roots. No class or replica may arrive from now on.
  Marker(Node& node, const SharedObjects& objects, const vm::WorldStop& stop);

  void visit(Object** slot) override { reach(*slot); }
  void reach(Object* object);
  // Traces all that has been reached, and returns the units of the shared objects among it.
  std::vector<UnitId> drain();

  std::vector<UnitId> takeWeaklyHeld() { return std::exchange(weaklyHeld_, {}); }
  bool isMarked(Object* object);
  const std::unordered_set<vm::Loader*>& deadLoaders() const { return loaders_.unreached(); }

 private:
  static constexpr size_t kRegionBytes = 256 * kKiB;
  using Region = std::bitset<kRegionBytes / gc::kObjectAlignment>;

  Region::reference bitOf(Object* object);
  void scanReferent(Object* reference);
  void scan(Object* object);
  void scanUnits(Object* object);

  Node& node_;
  const SharedObjects& objects_;
  vm::LiveLoaders loaders_;
  std::unordered_map<Address, Region> regions_;
  std::vector<Object*> unscanned_;
  std::vector<UnitId> reached_;
  std::vector<UnitId> weaklyHeld_;
};

}  // namespace ferry::dsm
