// This node's part in marking for the cluster-wide collection. Nothing moves, and the world is stopped.
//
// Invariant: a class loader is reached on all nodes that know it, or on none. A node that reaches one marks its token,
// and every other node watches that token as if it held it weakly.
//
// A Reference is settled by its owner alone, which watches the referent and so learns whether any node reaches it. All
// other nodes give up their copies, and thus see the outcome although the protocol has seen no write.
#pragma once

#include <bitset>
#include <unordered_map>

#include "dsm/heap/absent_references.h"
#include "dsm/protocol/node.h"
#include "vm/loading/live_loaders.h"

namespace ferry::dsm {

class Marker final : public gc::RootVisitor {
 public:
  // Giving up the copies that hold references frees the replicas which only they refer to.
  enum class Copies : bool { Keep, GiveUp };

  // Begins with the roots. No class or replica may arrive from now on.
  Marker(Node& node, const SharedObjects& objects, AbsentReferences& absent, const vm::WorldStop& stop, Copies copies);

  void visit(Object** slot) override { reach(*slot); }
  // Its object need not be here.
  void reach(UnitId unit);
  void watch(UnitId object) { weaklyHeld_.push_back(object); }
  // Traces all that has been reached, and returns the units of the shared objects among it.
  std::vector<UnitId> drain();
  std::vector<UnitId> takeWeaklyHeld() { return std::exchange(weaklyHeld_, {}); }

  // As in Host. What `judge` finds to be finalized is traced by the next `drain`.
  void judge();
  void clearPhantoms() { clearDead(phantom_); }

  bool isMarked(Object* object);
  const std::unordered_set<vm::Loader*>& deadLoaders() const { return loaders_.unreached(); }

 private:
  static constexpr size_t kRegionBytes = 256 * kKiB;
  using Region = std::bitset<kRegionBytes / gc::kObjectAlignment>;

  Region::reference bitOf(Object* object);
  void reach(Object* object);
  void scan(Object* object);
  void scanUnits(Object* object);

  const Reference* absentAt(Object* instance, size_t offset) const;
  bool isSettledByOwner(const Object* object) const;
  void scanReferent(Object* reference);
  void reachReferent(Object* reference);
  bool isReferentMarked(Object* reference);
  void clearDead(std::vector<Object*>& references);

  Node& node_;
  const SharedObjects& objects_;
  AbsentReferences& absent_;
  const Copies copies_;
  vm::LiveLoaders loaders_;
  std::unordered_map<Address, Region> regions_;
  std::array<std::pair<Address, Region*>, 256> recentRegions_{};  // A cache. No object lies in the first region.
  std::unordered_set<uint64_t> markedAbsent_;                     // The marks of units whose objects are not here.
  std::vector<Object*> unscanned_;
  std::vector<UnitId> reached_;
  std::vector<UnitId> weaklyHeld_;

  std::vector<Object*> weak_;  // With the soft ones, when those are to be cleared.
  std::vector<Object*> final_;
  std::vector<Object*> phantom_;
  bool hasJudged_ = false;
};

}  // namespace ferry::dsm
