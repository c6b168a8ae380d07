// The objects on this node that have a global id: those that it has exported, and its replicas of others'. This class
// decides which of them go into groups, and answers for the members and the singles alike.
//
// A few objects of a class are most likely locks, counters or the like, and each has a pattern of use of its own. Many
// are data. So an object joins a group if it is one of many in an array, if a member refers to it, or if many of its
// class have been exported at once. The caller has the shared heap's lock.
#pragma once

#include "dsm/heap/groups.h"
#include "dsm/heap/singles.h"
#include "dsm/protocol/host.h"

namespace ferry::dsm {

bool hasVolatileField(const Object* object);

class SharedObjects {
 public:
  SharedObjects(NodeId self, const Config& config) : singles(config), groups(self), self_(self), config_(config) {}

  // --- Exporting. ---

  enum class Company : bool { Unknown, Many };
  // Gives the object an id, unless it has one. It stays writable.
  UnitId share(Object* object, Company company = Company::Unknown) {
    UnitId id = idOf(object);
    return id.bits != 0 ? id : exportObject(object, company);
  }
  // That of the objects which the piece refers to.
  Company companyIn(UnitId unit, const Piece& piece) const;
  // As in Host.
  std::vector<UnitId> successorsOf(UnitId unit);
  void beginEvent() { events_++; }

  // --- Importing. ---

  // Is it the id of another node's, and none that is here already?
  bool couldAdopt(UnitId id) const { return id.exporter() != self_ && id.exporter() < config_.nodes && !holds(id); }
  // For a new, empty replica. It is closed even to reads.
  void adopt(Object* replica, UnitId id, uint32_t hash);

  // --- Looking up. ---

  // By the id of a member, or of a single's first unit. Null if it is not here.
  Object* find(UnitId id) const {
    if (!id.isGrouped()) return singles.find(id);
    const Group* group = groups.find(id.dataUnit());
    return group != nullptr && !id.isGroup() ? group->member(id.memberIndex()) : nullptr;
  }
  bool holds(UnitId id) const {
    if (!id.isGrouped()) return singles.holds(id);
    return id.isGroup() ? groups.find(id) != nullptr : find(id) != nullptr;
  }
  // A piece is named by its member, or else by its unit. For a group, this returns any member. The object is null if
  // that is not here.
  Piece piece(UnitId id) const;
  UnitId pieceAt(Object* object, size_t offset) const;
  size_t pieceCount(Object* object) const { return idOf(object).isGrouped() ? 1 : singles.unitCount(object); }
  // Calls `visit(id, piece)`.
  template <typename Visit>
  void forEachPiece(UnitId unit, Visit visit) const {
    if (!unit.isGroup()) return visit(unit, piece(unit));
    groups.find(unit)->forEach(
        [&](unsigned index, Object* member) { visit(unit.member(index), Piece::allOf(member)); });
  }
  // These are as in Host.
  size_t bytesOf(UnitId unit) const;
  std::optional<UnitId> nextOf(UnitId unit) const;
  UnitShape shapeOf(UnitId unit) const;

  // For a unit, or for one member.
  void setGuard(UnitId id, Permission permission, bool strong);

  // The ids of unloaded classes are used again.
  void forgetClasses() { kinds_.clear(); }

  size_t size() const { return singles.size() + groups.memberCount(); }
  size_t metadataBytes() const { return singles.metadataBytes() + groups.metadataBytes(); }
  uint64_t exportedObjects() const { return exportedObjects_; }
  uint64_t exportedBytes() const { return exportedBytes_; }

  Singles singles;
  Groups groups;

 private:
  // What is known of a class.
  struct Kind {
    bool isKnown = false;
    bool isFollowed = false;  // By read-ahead.
    bool mayJoinGroups = false;
    uint32_t exports = 0;  // In the event below.
    uint64_t event = 0;
  };

  Kind& kindOf(const Object* object);
  bool mayJoinGroup(const Object* object);
  UnitId exportObject(Object* object, Company company);
  void fill(Group& group);

  const NodeId self_;
  const Config config_;
  uint64_t nextSerial_ = 1;
  std::vector<Kind> kinds_;  // By class id.
  uint64_t events_ = 0;
  uint64_t exportedObjects_ = 0;
  uint64_t exportedBytes_ = 0;
};

}  // namespace ferry::dsm
