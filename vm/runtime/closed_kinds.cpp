#include "vm/runtime/closed_kinds.h"

#include <mutex>

#include "vm/runtime/compiled_code.h"

namespace ferry::vm {
namespace {

constexpr uint32_t kPlainGuardBits = gc::kReadGuardBit | gc::kWriteGuardBit;
constexpr ObjectKind kFirstClassKind = 256;
constexpr size_t kKindCount = kFirstClassKind + 2 * (size_t{1} << 26);

// Under the mutex, the bits and the count of announcements change together.
std::mutex mutex;
std::atomic<uint64_t> announced = 0;
std::atomic<uint64_t> settled = 0;

std::atomic<uint8_t>& bitsOf(ObjectKind kind) {
  static const Reservation& table = *new Reservation(kKindCount);
  return pointerAt<std::atomic<uint8_t>>(table.begin())[kind];
}

ObjectKind kindOf(const Class& type, bool isStatics) { return kFirstClassKind + 2 * type.id + (isStatics ? 1 : 0); }

void announce(ObjectKind kind, uint8_t bits) {
  if ((bitsOf(kind) & bits) == bits) return;
  std::scoped_lock lock(mutex);
  announced++;
  bitsOf(kind) |= bits;
}

}  // namespace

ObjectKind kindOfArrays(BasicType element) {
  return static_cast<ObjectKind>(element == BasicType::Boolean ? BasicType::Byte : element);
}

ObjectKind kindHolding(const Field& field) { return kindOf(*field.holder, field.is(kStatic)); }

bool hasBeenClosed(ObjectKind kind, gc::Access access) { return (bitsOf(kind) & static_cast<uint8_t>(access)) != 0; }

void announceClosing(const Hub& hub, uint32_t guardBits) {
  uint8_t bits = guardBits & kPlainGuardBits;
  if (hub.staticsOf != nullptr) return announce(kindOf(*hub.staticsOf, /*isStatics=*/true), bits);
  if (hub.type->isArray()) return announce(kindOfArrays(hub.type->component->basicType), bits);
  for (const Class* type = hub.type; type != nullptr; type = type->super)
    announce(kindOf(*type, /*isStatics=*/false), bits);
}

void settleClosings(Thread& thread) {
  if (settled == announced) return;
  std::unique_lock lock(mutex);
  uint64_t seen = announced;
  lock.unlock();
  invalidateUnguardedCode(thread);
  lock.lock();
  settled = std::max(settled.load(), seen);
}

}  // namespace ferry::vm
