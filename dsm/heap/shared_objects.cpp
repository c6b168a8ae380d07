#include "dsm/heap/shared_objects.h"

#include <algorithm>

#include "vm/calls/known.h"
#include "vm/heap/allocation.h"
#include "vm/heap/barriers.h"
#include "vm/heap/closed_kinds.h"
#include "vm/threads/monitors.h"

namespace ferry::dsm {
namespace {

uint8_t guardBitsFor(Permission permission, bool strong) {
  return (permission < Permission::Read ? gc::kReadGuardBit : 0) |
         (permission < Permission::Write ? gc::kWriteGuardBit : 0) | (strong ? 0 : gc::kSynchronizationGuardBit);
}

void setHeaderBits(Object* object, uint32_t bits) {
  // Closing to writes comes with a handshake. Closing to reads may follow it without one (R8), so it is announced now.
  if ((bits & gc::kWriteGuardBit) != 0) vm::announceClosing(vm::Hub::of(object));
  uint32_t status = object->status().load();
  while (!object->status().compare_exchange_weak(status, (status & ~gc::kGuardBits) | bits)) {
  }
}

}  // namespace

std::vector<size_t> Unit::referenceOffsets() const {
  const gc::Layout& layout = object->layout();
  std::vector<size_t> offsets(layout.referenceOffsets.begin(), layout.referenceOffsets.end());
  if (layout.strength != gc::Strength::Strong) {
    size_t referent = vm::known::referenceReferent;
    offsets.insert(std::ranges::lower_bound(offsets, referent), referent);
  }
  if (layout.shape != gc::Shape::ReferenceArray) return offsets;
  for (size_t offset = begin; offset < end; offset += gc::kReferenceBytes) offsets.push_back(offset);
  return offsets;
}

const vm::Class& namedClassOf(const Object* object) {
  const vm::Hub& hub = vm::Hub::of(object);
  return hub.staticsOf != nullptr ? *hub.staticsOf : *hub.type;
}

bool hasVolatileField(const Object* object) {
  bool isStatics = vm::Hub::of(object).staticsOf != nullptr;
  auto isOne = [&](const vm::Field& field) { return field.is(vm::kVolatile) && field.is(vm::kStatic) == isStatics; };
  for (const vm::Class* type = &namedClassOf(object); type != nullptr; type = isStatics ? nullptr : type->super) {
    if (std::ranges::any_of(type->fields, isOne)) return true;
  }
  return false;
}

void storeReference(Object* object, size_t offset, Object* value) {
  Object** slot = object->at<Object*>(offset);
  std::atomic_ref(*slot).store(value, std::memory_order_release);
  if (vm::runConfig().barriers.marksCards) vm::markCard(slot);
}

UnitId SharedObjects::share(Object* object) {
  if (gc::isShared(object)) return idOf(object);
  UnitId id = UnitId::of(self_, nextSerial_);
  nextSerial_ += unitCount(object);
  exportedObjects_++;
  exportedBytes_ += object->sizeBytes();
  vm::identityHash(*vm::Thread::current(), vm::Handle(&object));  // It goes with every reference.
  if (config_.isEager()) vm::setToken(object, vm::Token::Watched);
  add(object, id, guardBitsFor(Permission::Write, hasVolatileField(object)));
  return id;
}

void SharedObjects::adopt(Object* replica, UnitId id, uint32_t hash) {
  gc::identityHash(replica, hash);
  vm::setToken(replica, vm::Token::Away);
  add(replica, id, guardBitsFor(Permission::None, /*strong=*/false));
}

void SharedObjects::add(Object* object, UnitId id, uint8_t guardBits) {
  gc::SideRecord& record = gc::ensureSideRecord(object);
  if (size_t chunks = unitCount(object); chunks > 1) {
    auto states = std::make_unique<std::atomic<uint8_t>[]>(chunks);
    std::fill_n(states.get(), chunks, guardBits);
    record.details().chunkStates = std::move(states);
    ChunkedArray& array = chunkedArrays_[keyOf(id)] = {&record, chunks, {}};
    for (size_t bit = 0; bit < array.chunksWithGuardBit.size(); bit++) {
      array.chunksWithGuardBit[bit] = (guardBits >> bit & 1) * chunks;
    }
  }
  record.globalId = id.bits;
  setHeaderBits(object, guardBits);

  if (++size_ * 5 > index_.size() * 4) {
    std::vector<uint32_t> entries;
    std::ranges::remove_copy(index_, std::back_inserter(entries), kFree);
    rebuildIndex(entries);
  }
  index_[slotOf(id)] = &record - gc::sideRecords;
}

size_t SharedObjects::slotOf(UnitId id) const {
  return findSlot(id, index_.size(), [&](size_t slot) {
    return index_[slot] == kFree || gc::sideRecords[index_[slot]].globalId == id.bits;
  });
}

void SharedObjects::rebuildIndex(const std::vector<uint32_t>& entries) {
  index_ = std::vector<uint32_t>(indexSlotsFor(entries.size()), kFree);
  for (uint32_t entry : entries) index_[slotOf({gc::sideRecords[entry].globalId})] = entry;
}

Object* SharedObjects::find(UnitId id) const {
  uint32_t entry = index_[slotOf(id)];
  return entry != kFree ? gc::sideRecords[entry].object : nullptr;
}

std::pair<SharedObjects::ChunkedArray*, size_t> SharedObjects::findChunk(UnitId id) const {
  auto after = chunkedArrays_.upper_bound(keyOf(id));
  if (after == chunkedArrays_.begin()) return {};
  auto& [first, array] = *--after;
  size_t chunk = keyOf(id).second - first.second;
  if (first.first != id.exporter() || chunk >= array.chunks) return {};
  return {&array, chunk};
}

Unit SharedObjects::unit(UnitId id) const {
  if (auto [array, chunk] = findChunk(id); array != nullptr) {
    Object* object = array->record->object;
    return {object, std::max<size_t>(chunk * gc::kChunkBytes, gc::kElementsOffset),
            std::min((chunk + 1) * gc::kChunkBytes, object->sizeBytes())};
  }
  Object* object = find(id);
  if (object == nullptr) return {};
  bool isInstance = object->layout().shape == gc::Shape::Instance;
  return {object, isInstance ? gc::kHeaderBytes : gc::kElementsOffset, object->sizeBytes()};
}

size_t SharedObjects::unitCount(const Object* object) const {
  if (!config_.chunksArrays || object->layout().shape == gc::Shape::Instance) return 1;
  return alignUp(object->sizeBytes(), gc::kChunkBytes) / gc::kChunkBytes;
}

size_t SharedObjects::chunkCountOf(UnitId id) const {
  auto found = chunkedArrays_.find(keyOf(id));
  return found != chunkedArrays_.end() ? found->second.chunks : 1;
}

UnitId SharedObjects::unitAt(Object* object, size_t offset) const {
  return idOf(object).chunk(std::min(offset / gc::kChunkBytes, unitCount(object) - 1));
}

void SharedObjects::setGuard(UnitId id, Permission permission, bool strong) {
  uint8_t bits = guardBitsFor(permission, strong);
  auto [array, chunk] = findChunk(id);
  if (array == nullptr) return setHeaderBits(find(id), bits);
  uint8_t before = array->record->details().chunkStates[chunk].exchange(bits);
  uint32_t bitsOfAnyChunk = 0;
  for (size_t bit = 0; bit < array->chunksWithGuardBit.size(); bit++) {
    array->chunksWithGuardBit[bit] += (bits >> bit & 1) - (before >> bit & 1);
    if (array->chunksWithGuardBit[bit] != 0) bitsOfAnyChunk |= 1U << bit;
  }
  setHeaderBits(array->record->object, bitsOfAnyChunk);
}

void SharedObjects::eraseIf(const std::function<bool(gc::SideRecord&)>& isUnwanted) {
  std::vector<uint32_t> kept;
  forEach([&](gc::SideRecord& record) {
    if (!isUnwanted(record)) return kept.push_back(&record - gc::sideRecords);
    chunkedArrays_.erase(keyOf({record.globalId.exchange(0)}));
  });
  if (std::exchange(size_, kept.size()) != kept.size()) rebuildIndex(kept);
}

size_t SharedObjects::metadataBytes() const {
  size_t bytes = size_ * sizeof(gc::SideRecord) + index_.capacity() * sizeof(uint32_t);
  for (const auto& [key, array] : chunkedArrays_)
    bytes += sizeof key + sizeof array + sizeof(gc::Details) + array.chunks;
  return bytes;
}

}  // namespace ferry::dsm
