#include "dsm/heap/groups.h"

#include "dsm/protocol/malformed_frame.h"

namespace ferry::dsm {
namespace {

static_assert(UnitId{}.member(1).bits == gc::kMemberIdStep && kMemberBits == gc::kMemberIndexBits);

// The groups of a structure's other classes lie between those of one.
constexpr uint64_t kMostSkippedGroups = 16;

}  // namespace

Groups::Groups(NodeId self) : self_(self) { gc::groupIds = pointerAt<uint64_t>(idsByNumber_.begin()); }

Group* Groups::after(const Group& group) const {
  for (uint64_t step = 1; step <= kMostSkippedGroups; step++) {
    Group* other = find(UnitId::ofGroup(group.id.exporter(), group.id.serial() + step));
    if (other != nullptr && other->hub == group.hub) return other;
  }
  return nullptr;
}

Group& Groups::findOrMake(UnitId id, const vm::Hub& hub) {
  if (Group* known = find(id)) {
    require(known->hub == &hub);
    return *known;
  }
  Group& group = groups_[id.bits];
  group.id = id;
  group.hub = &hub;
  if (freeNumbers_.empty()) freeNumbers_.push_back(nextNumber_++);
  group.number_ = freeNumbers_.back();
  freeNumbers_.pop_back();
  if (group.number_ < gc::kMaxGroupNumbers) pointerAt<uint64_t>(idsByNumber_.begin())[group.number_] = id.bits;
  return group;
}

UnitId Groups::add(Object* object, uint32_t guardBits) {
  uint32_t classId = vm::classOf(object).id;
  if (classId >= open_.size()) open_.resize(2 * classId);
  if (open_[classId] == nullptr) {
    open_[classId] = &findOrMake(UnitId::ofGroup(self_, nextSerial_++), vm::Hub::of(object));
    open_[classId]->isOpen = true;
  }
  Group& group = *open_[classId];
  unsigned index = group.size() + 1;
  place(group, index, object, guardBits);
  if (group.isFull()) close(group);
  return group.id.member(index);
}

void Groups::close(Group& group) {
  if (!std::exchange(group.isOpen, false)) return;
  open_[group.hub->type->id] = nullptr;
  group.members_.shrink_to_fit();
}

void Groups::adopt(Group& group, unsigned index, Object* replica, uint32_t hash, uint32_t guardBits) {
  if (hash != 0) gc::identityHash(replica, hash);
  place(group, index, replica, guardBits);
}

void Groups::place(Group& group, unsigned index, Object* object, uint32_t guardBits) {
  if (group.number_ >= gc::kMaxGroupNumbers || !gc::tryNameAsMember(object, group.number_, index, guardBits)) {
    uint64_t id = group.id.member(index).bits;
    gc::identityHash(object, gc::hashOfMember(id));
    gc::ensureSideRecord(object).globalId = id;
    setGuardBits(object, guardBits);
    group.sideRecords_ = std::min(group.sideRecords_ + 1U, kMostMembers);
  }
  if (index > group.size()) group.members_.resize(index);
  group.replace(index, object);
  group.bytes = std::min(group.bytes + object->sizeBytes(), kFullGroupBytes + kLargestMemberBytes);
  if (!std::exchange(group.isYoung_, true)) young_.push_back(&group);
}

void Groups::hold(Group& group) {
  if (!std::exchange(group.isHeld, true)) held_.push_back(&group);
}

void Groups::releaseAll() {
  for (Group* group : held_) group->isHeld = false;
  held_.clear();
}

std::vector<UnitId> Groups::sweep(bool onlyYoung, const std::function<bool(Group&)>& update) {
  std::vector<UnitId> gone;
  std::vector<Group*> young;
  forEach(onlyYoung, [&](Group& group) {
    group.isYoung_ = update(group);
    if (std::ranges::all_of(group.members_, [](auto member) { return member.get() == nullptr; })) {
      gone.push_back(group.id);
    } else if (group.isYoung_) {
      young.push_back(&group);
    }
  });
  young_ = std::move(young);
  for (UnitId id : gone) {
    Group& group = groups_.at(id.bits);
    close(group);
    freeNumbers_.push_back(group.number_);
    groups_.erase(id.bits);
  }
  recent_ = {};
  return gone;
}

size_t Groups::memberCount() const {
  size_t count = 0;
  for (const auto& [id, group] : groups_) group.forEach([&](unsigned /*index*/, Object* /*member*/) { count++; });
  return count;
}

size_t Groups::metadataBytes() const {
  // Beside the group: its key, link and bucket in the map, and its id by number.
  constexpr size_t kIndexBytes = 4 * sizeof(uint64_t);
  size_t bytes = groups_.size() * (sizeof(Group) + kIndexBytes);
  for (const auto& [id, group] : groups_) {
    bytes += group.members_.capacity() * sizeof(Group::Pointer) + group.sideRecords_ * sizeof(gc::SideRecord);
  }
  return bytes;
}

}  // namespace ferry::dsm
