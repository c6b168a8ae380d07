#include "vm/heap/heap_access.h"

#include <algorithm>
#include <array>

#include "gc/space/large_object_space.h"

namespace ferry::vm::heap {
namespace {

using gc::Access;

// Calls `visit(address, bytes done, bytes)` for pieces that a guard can open one at a time.
template <typename Visit>
void forEachOpenPiece(Thread& thread, Handle object, size_t offset, size_t bytes, Access access, Visit visit) {
  if (runConfig().barriers.guard != nullptr && bytes > gc::kChunkBytes)
    runConfig().barriers.guard->prefetch(object.get(), offset, bytes, access);
  for (size_t done = 0; done < bytes;) {
    size_t piece = bytes - done;
    if (runConfig().barriers.guard != nullptr)
      piece = std::min(piece, gc::kChunkBytes - (offset + done) % gc::kChunkBytes);
    applyGuard(thread, object, offset + done, piece, access);
    visit(object.get()->at<uint8_t>(offset + done), done, piece);
    done += piece;
  }
}

void readPieces(Thread& thread, Handle object, size_t offset, uint8_t* to, size_t bytes) {
  forEachOpenPiece(thread, object, offset, bytes, Access::Read,
                   [&](const uint8_t* from, size_t done, size_t piece) { std::memmove(to + done, from, piece); });
}

void writePieces(Thread& thread, Handle object, size_t offset, const uint8_t* from, size_t bytes) {
  forEachOpenPiece(thread, object, offset, bytes, Access::Write,
                   [&](uint8_t* to, size_t done, size_t piece) { std::memmove(to, from + done, piece); });
}

// Opening one side may close the other, so a copy never waits for both: it goes through a buffer instead.
bool bothAreOpen(Handle from, size_t fromOffset, Handle to, size_t toOffset, size_t bytes) {
  return runConfig().barriers.guard == nullptr || (gc::isOpen(from.get(), fromOffset, bytes, Access::Read) &&
                                                   gc::isOpen(to.get(), toOffset, bytes, Access::Write));
}

}  // namespace

Result<Handle> loadForProgram(Thread& thread, Handle object, size_t offset, Order order) {
  countAccess(thread, object, gc::kReferenceBytes, Access::Read);
  Access access = order == Order::Volatile ? Access::SynchronizingRead : Access::Read;
  if (!applyGuard(thread, object, offset, gc::kReferenceBytes, access, IfNoRoom::Throw)) return Thrown{};
  return detail::read<Handle>(thread, object.get()->at<Object*>(offset), order);
}

Slot loadSlot(Thread& thread, Handle object, size_t offset, BasicType type, Order order) {
  HandleScope scope(thread);
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte: return {.i = load<int8_t>(thread, object, offset, order)};
    case BasicType::Char: return {.i = load<uint16_t>(thread, object, offset, order)};
    case BasicType::Short: return {.i = load<int16_t>(thread, object, offset, order)};
    case BasicType::Int:
    case BasicType::Float: return {.i = load<int32_t>(thread, object, offset, order)};
    case BasicType::Reference: return {.ref = load<Handle>(thread, object, offset, order).get()};
    default: return {.l = load<int64_t>(thread, object, offset, order)};
  }
}

void storeSlot(Thread& thread, Handle object, size_t offset, BasicType type, Slot value, Order order) {
  HandleScope scope(thread);
  switch (type) {
    case BasicType::Boolean: return store<bool>(thread, object, offset, (value.i & 1) != 0, order);
    case BasicType::Byte: return store<int8_t>(thread, object, offset, static_cast<int8_t>(value.i), order);
    case BasicType::Char:
    case BasicType::Short: return store<int16_t>(thread, object, offset, static_cast<int16_t>(value.i), order);
    case BasicType::Int:
    case BasicType::Float: return store<int32_t>(thread, object, offset, value.i, order);
    case BasicType::Reference: return store<Handle>(thread, object, offset, thread.root(value.ref), order);
    default: return store<int64_t>(thread, object, offset, value.l, order);
  }
}

void readBytes(Thread& thread, Handle object, size_t offset, void* to, size_t bytes) {
  countAccess(thread, object, bytes, Access::Read);
  readPieces(thread, object, offset, static_cast<uint8_t*>(to), bytes);
}

void writeBytes(Thread& thread, Handle object, size_t offset, const void* from, size_t bytes) {
  countAccess(thread, object, bytes, Access::Write);
  writePieces(thread, object, offset, static_cast<const uint8_t*>(from), bytes);
}

void copyBytes(Thread& thread, Handle from, size_t fromOffset, Handle to, size_t toOffset, size_t bytes) {
  countAccess(thread, from, bytes, Access::Read);
  countAccess(thread, to, bytes, Access::Write);
  if (bothAreOpen(from, fromOffset, to, toOffset, bytes)) {
    std::memmove(to.get()->at<uint8_t>(toOffset), from.get()->at<uint8_t>(fromOffset), bytes);
    return;
  }
  runConfig().barriers.guard->prefetch(from.get(), fromOffset, bytes, Access::Read);
  runConfig().barriers.guard->prefetch(to.get(), toOffset, bytes, Access::Write);
  std::array<uint8_t, gc::kChunkBytes> buffer;
  for (size_t done = 0; done < bytes; done += buffer.size()) {
    size_t piece = std::min(buffer.size(), bytes - done);
    size_t start = toOffset > fromOffset ? bytes - done - piece : done;
    readPieces(thread, from, fromOffset + start, buffer.data(), piece);
    writePieces(thread, to, toOffset + start, buffer.data(), piece);
  }
}

void moveReferences(Object** to, Object* const* from, size_t count) {
  // The C library moves aligned words whole, so a racing reader never sees half a reference.
  std::memmove(static_cast<void*>(to), static_cast<const void*>(from), count * gc::kReferenceBytes);
  if (!runConfig().barriers.marksCards || count == 0) return;
  for (Address card = alignDown(addressOf(to), gc::kCardBytes); card < addressOf(to + count); card += gc::kCardBytes) {
    markCard(pointerAt<void>(card));
  }
}

Result<void> copyReferences(Thread& thread, Handle from, size_t fromIndex, Handle to, size_t toIndex, size_t count) {
  countAccess(thread, from, count * gc::kReferenceBytes, Access::Read);
  countAccess(thread, to, count * gc::kReferenceBytes, Access::Write);
  size_t fromOffset = elementOffset<Handle>(fromIndex);
  size_t toOffset = elementOffset<Handle>(toIndex);
  if (bothAreOpen(from, fromOffset, to, toOffset, count * gc::kReferenceBytes)) {
    moveReferences(to.get()->at<Object*>(toOffset), from.get()->at<Object*>(fromOffset), count);
    return {};
  }
  gc::Counts counted = thread.counts;
  for (size_t done = 0; done < count; done++) {
    HandleScope scope(thread);
    size_t index = toIndex > fromIndex ? count - 1 - done : done;
    Handle element = FERRY_TRY(loadForProgram(thread, from, elementOffset<Handle>(fromIndex + index)));
    storeElement<Handle>(thread, to, toIndex + index, element);
  }
  thread.counts = counted;
  return {};
}

void uncounted::readBytes(Thread& thread, Handle object, size_t offset, void* to, size_t bytes) {
  readPieces(thread, object, offset, static_cast<uint8_t*>(to), bytes);
}

void uncounted::writeBytes(Thread& thread, Handle object, size_t offset, const void* from, size_t bytes) {
  writePieces(thread, object, offset, static_cast<const uint8_t*>(from), bytes);
}

Handle uncounted::loadReference(Thread& thread, Handle object, size_t offset) {
  applyGuard(thread, object, offset, gc::kReferenceBytes, Access::Read);
  return thread.root(*object.get()->at<Object*>(offset));
}

void uncounted::storeReference(Thread& thread, Handle object, size_t offset, Handle value) {
  applyGuard(thread, object, offset, gc::kReferenceBytes, Access::Write);
  *object.get()->at<Object*>(offset) = value.get();
  detail::afterStore<Handle>(object.get()->at<Object*>(offset));
}

Lease::Lease(Thread& thread, Handle object, size_t offset, size_t bytes) : data_(object.get()->at<uint8_t>(offset)) {
  if (runConfig().barriers.guard == nullptr && object.get()->sizeBytes() >= gc::kLargeObjectBytes) {
    gc::LargeObjectSpace::pin(addressOf(object.get()));
    pinned_.reset(object.get());
    return;
  }
  copy_ = std::make_unique_for_overwrite<uint8_t[]>(bytes);
  data_ = copy_.get();
  readPieces(thread, object, offset, copy_.get(), bytes);
}

void Lease::Unpin::operator()(Object* object) const { gc::LargeObjectSpace::unpin(addressOf(object)); }

}  // namespace ferry::vm::heap
