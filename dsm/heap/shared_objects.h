// The objects on this node that have a global id: those that it has exported, and its replicas of others'.
//
// An object finds its id in its side record, and an id finds the side record here, so a move costs nothing. The caller
// has the shared heap's lock.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "dsm/protocol/config.h"
#include "dsm/protocol/host.h"
#include "dsm/protocol/unit_index.h"
#include "gc/object/side_record.h"
#include "vm/objects/class.h"

namespace ferry::dsm {

using vm::Object;

// The bytes [begin, end) of an object, which has none of its header in them.
struct Unit {
  Object* object = nullptr;
  size_t begin = 0;
  size_t end = 0;

  size_t bytes() const { return end - begin; }
  // The offsets of its references, in order, with a Reference's referent.
  std::vector<size_t> referenceOffsets() const;
};

// Of a shared object.
inline UnitId idOf(Object* object) { return {gc::findSideRecord(object)->globalId}; }
// The class whose statics the object holds, or else its own.
const vm::Class& namedClassOf(const Object* object);
bool hasVolatileField(const Object* object);
// Past the guard, and with the card mark.
void storeReference(Object* object, size_t offset, Object* value);

class SharedObjects {
 public:
  SharedObjects(NodeId self, const Config& config) : self_(self), config_(config) {}

  // Gives the object an id, unless it has one. It stays writable.
  UnitId share(Object* object);
  // Is it the id of another node's, and none that is here already?
  bool couldAdopt(UnitId id) const { return id.exporter() != self_ && id.exporter() < config_.nodes && !holds(id); }
  // For a new, empty replica. It is closed even to reads.
  void adopt(Object* replica, UnitId id, uint32_t hash);

  // By the id of its first unit. Null if it is not here.
  Object* find(UnitId id) const;
  bool holds(UnitId id) const { return find(id) != nullptr || findChunk(id).first != nullptr; }
  // Its object is null if that is not here.
  Unit unit(UnitId id) const;
  size_t unitCount(const Object* object) const;
  // The same, without a look at the object, which a collection may have vacated.
  size_t chunkCountOf(UnitId id) const;
  UnitId unitAt(Object* object, size_t offset) const;

  void setGuard(UnitId id, Permission permission, bool strong);

  template <typename Visit>
  void forEach(Visit visit) const {
    for (uint32_t entry : index_) {
      if (entry != kFree) visit(gc::sideRecords[entry]);
    }
  }
  // Makes objects private again, or forgets those that have died. `isUnwanted` takes a side record.
  void eraseIf(const std::function<bool(gc::SideRecord&)>& isUnwanted);

  size_t size() const { return size_; }
  size_t metadataBytes() const;
  uint64_t exportedObjects() const { return exportedObjects_; }
  uint64_t exportedBytes() const { return exportedBytes_; }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;

  struct ChunkedArray {
    gc::SideRecord* record;
    size_t chunks;
    std::array<size_t, 3> chunksWithGuardBit;
  };
  // By exporter and then serial, so that an array's chunks follow its key.
  using ChunkKey = std::pair<NodeId, uint64_t>;
  static ChunkKey keyOf(UnitId id) { return {id.exporter(), id.bits >> kNodeBits}; }

  void add(Object* object, UnitId id, uint8_t guardBits);
  size_t slotOf(UnitId id) const;
  void rebuildIndex(const std::vector<uint32_t>& entries);
  std::pair<ChunkedArray*, size_t> findChunk(UnitId id) const;

  const NodeId self_;
  const Config config_;
  uint64_t nextSerial_ = 1;
  size_t size_ = 0;
  std::vector<uint32_t> index_ = std::vector<uint32_t>(indexSlotsFor(0), kFree);  // Of side records.
  mutable std::map<ChunkKey, ChunkedArray> chunkedArrays_;
  uint64_t exportedObjects_ = 0;
  uint64_t exportedBytes_ = 0;
};

}  // namespace ferry::dsm
