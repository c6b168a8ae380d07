// Groups of small objects, each of which is one unit. Say that node 1 faults on a chunk of an ArrayList's array:
//
//   Object[]   512 items  ->  Item   group 1 (254 members), group 2 (254), group 3 (4 so far)
//   Item.data             ->  int[]  group 4, group 5, ...
//
// A group takes objects of one class, in the order in which they are exported. So what a program uses alike travels
// together, and what it only reads is not invalidated along with what it writes. A group is *open* to new members until
// the protocol first looks at it.
//
// A member costs six bytes here, and its header names its group (see gc/object/side_record.h). The caller has the
// shared heap's lock.
#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <unordered_map>

#include "dsm/heap/piece.h"
#include "gc/base/reservation.h"

namespace ferry::dsm {

// The ids of a group are its own, these, and one more that the wire uses for "not a member".
constexpr unsigned kMostMembers = kIdsPerGroup - 2;
// A larger object is worth a record, and is often a row that one thread writes.
constexpr size_t kLargestMemberBytes = 512;
// A group is full when it has reached this size.
constexpr size_t kFullGroupBytes = 16 * kKiB;

class Group {
 public:
  // Null if it has died, or has no replica here.
  Object* member(unsigned index) const { return index <= size() ? members_[index - 1].get() : nullptr; }
  // The highest index so far.
  unsigned size() const { return members_.size(); }
  bool isFull() const { return size() == kMostMembers || bytes >= kFullGroupBytes; }

  // Calls `visit(index, member)`, also for members that the visits add.
  template <typename Visit>
  void forEach(Visit visit) const {
    for (unsigned index = 1; index <= size(); index++) {
      if (Object* object = members_[index - 1].get()) visit(index, object);
    }
  }
  // For a collection.
  void replace(unsigned index, Object* object) { members_[index - 1].set(object); }

  UnitId id;
  const vm::Hub* hub = nullptr;
  uint32_t bytes = 0;  // Of the members that have been here.
  bool isOpen = false;
  bool isPartial = false;       // See Host::isPartial.
  bool isHeld = false;          // See Groups::hold.
  bool hasLoneMembers = false;  // Some may have to be kept when the group need not be, as for a token.

 private:
  friend class Groups;

  // An address has 48 bits.
  class Pointer {
   public:
    Object* get() const { return pointerAt<Object>(Address{parts_[2]} << 32 | Address{parts_[1]} << 16 | parts_[0]); }
    void set(Object* object) { std::memcpy(parts_.data(), static_cast<void*>(&object), sizeof parts_); }

   private:
    std::array<uint16_t, 3> parts_{};
  };

  bool isYoung_ = false;  // It may have young members.
  uint8_t sideRecords_ = 0;
  uint32_t number_ = 0;  // In its members' headers, unless it is too large for them.
  std::vector<Pointer> members_;
};

class Groups {
 public:
  explicit Groups(NodeId self);

  // Null if no member is here.
  Group* find(UnitId group) const;
  // The next of the same class and exporter, if it was formed soon after.
  Group* after(const Group& group) const;

  // Exports the object, as a member of the open group of its class.
  UnitId add(Object* object, uint32_t guardBits);
  void close(Group& group);
  // For replicas. A hash of zero is the one that follows from the id.
  Group& findOrMake(UnitId group, const vm::Hub& hub);
  void reserve(Group& group, unsigned size) { group.members_.reserve(size); }
  void adopt(Group& group, unsigned index, Object* replica, uint32_t hash, uint32_t guardBits);

  // Makes all members roots, while a frame that names them is being received.
  void hold(Group& group);
  void releaseAll();

  // --- Collections. ---

  template <typename Visit>
  void forEach(bool onlyYoung, Visit visit) {
    if (onlyYoung) {
      for (Group* group : young_) visit(*group);
    } else {
      for (auto& [id, group] : groups_) visit(group);
    }
  }
  // `update(group)` replaces the members that have moved or died, and returns whether any is young. Returns the groups
  // that have no member left, which are gone.
  std::vector<UnitId> sweep(bool onlyYoung, const std::function<bool(Group&)>& update);

  // These look at no object, so a collection may be running.
  size_t memberCount() const;
  size_t metadataBytes() const;

 private:
  static constexpr size_t kRecent = 16;

  void place(Group& group, unsigned index, Object* object, uint32_t guardBits);

  const NodeId self_;
  uint64_t nextSerial_ = 1;
  mutable std::unordered_map<uint64_t, Group> groups_;
  mutable std::array<Group*, kRecent> recent_{};  // A cache, by serial.
  std::vector<Group*> open_;                      // By class id.
  std::vector<Group*> young_;
  std::vector<Group*> held_;
  Reservation idsByNumber_{gc::kMaxGroupNumbers * sizeof(uint64_t)};
  uint32_t nextNumber_ = 0;
  std::vector<uint32_t> freeNumbers_;
};

inline Group* Groups::find(UnitId group) const {
  Group*& recent = recent_[group.serial() % kRecent];
  if (recent != nullptr && recent->id == group) return recent;
  auto found = groups_.find(group.bits);
  return found != groups_.end() ? recent = &found->second : nullptr;
}

}  // namespace ferry::dsm
