#include "hwbridge/mmu/mmu.h"

#include <fmt/format.h>

#include "vm/code/hardware_generator.h"
#include "vm/heap/allocation.h"
#include "vm/heap/collection.h"
#include "vm/loading/class_loading.h"
#include "vm/support/stats.h"

namespace ferry::hwbridge {
namespace {

constexpr uint64_t kOffsetRange = uint64_t{1} << FERRY_OFFSET_BITS;
// An offset from here up comes from a negative index, which has borrowed from the handle.
constexpr uint64_t kFirstNegativeOffset = kOffsetRange - kOffsetRange / 4;

static_assert(vm::kKernelLengthOffset == FERRY_LENGTH_OFFSET);

vm::Counter directBytes{"hw", "dma_bytes_in_place"};
vm::Counter copiedBytes{"hw", "dma_bytes_copied"};

[[noreturn]] void faultOutside(const HeldObject& held, std::string_view access, int64_t offset, size_t bytes) {
  throw KernelFault(fmt::format("a {} of {} bytes at offset {} is out of bounds for `{}` ({}, {} bytes)", access, bytes,
                                offset, held.path(), held.cells.describe(), held.cells.bytes()));
}

// The JDK's classes keep addresses and lengths in their fields, on which the VM's own safety depends.
void checkFieldsAreWritable(const HeldObject& target, uint64_t offset, size_t bytes) {
  size_t covered = 0;
  target.cells.forEach(offset, offset + bytes, [&](const Cell& cell) {
    if (cell.field->is(vm::kFinal) || cell.field->holder->isPartOfJdk()) {
      throw KernelFault(fmt::format("it wrote to `{}`, which is {}", target.pathOf(cell),
                                    cell.field->is(vm::kFinal) ? "final" : "a field of the JDK's"));
    }
    covered += std::min(offset + bytes, cell.offset + cell.bytes()) - std::max(offset, cell.offset);
  });
  if (covered == bytes) return;
  throw KernelFault(fmt::format("a write of {} bytes at offset {} is out of bounds for the fields of `{}` ({})", bytes,
                                offset, target.path(), target.cells.describe()));
}

std::optional<uint64_t> headerWordAt(const HeldObject& held, uint64_t offset) {
  if (offset == vm::kKernelClassOffset) return vm::kernelTagOf(held.cells.type());
  if (offset == vm::kKernelLengthOffset && held.cells.type().isArray()) return held.object.get()->length();
  return std::nullopt;
}

}  // namespace

HeldObject& Mmu::objectAt(FerryAddress address, std::string_view access) {
  uint64_t offset = address % kOffsetRange;
  if (offset < kFirstNegativeOffset) {
    if (HeldObject* held = objects_.find(address)) return *held;
  } else if (HeldObject* next = objects_.find(address + kOffsetRange)) {
    throw KernelFault(fmt::format("a {} at offset -{} is out of bounds for `{}` ({})", access, kOffsetRange - offset,
                                  next->path(), next->cells.describe()));
  }
  if (address < kOffsetRange) throw KernelFault(fmt::format("a {} went through a null reference", access));
  throw KernelFault(fmt::format("a {} at {:#x} is out of bounds: that address lies in no object", access, address));
}

uint64_t Mmu::finish(const HeldObject& held, const FerryBurst& burst, gc::Access access) {
  if (burst.cycle == kUntimedCycle) return 0;
  accessedBytes_ += burst.bytes;
  if (!isTimed_) return 0;
  if (onHost_) {
    vm::applyWatch(held.object.get(), burst.bytes, access);
    return 0;
  }
  if (held.isScratch) return timer_.time(burst, access, kFpgaMemory).cycles;
  BurstTimer::Timing timing = timer_.time(burst, access, gc::memoryOf(held.object.get()));
  policy_.kernelAccesses(held.object.get(), timing.gainOnFpgaSeconds);
  vm::collectIfRequested(thread_);
  return timing.cycles;
}

uint64_t Mmu::read(const FerryBurst& burst, void* data) {
  vm::RunningScope running(thread_);
  if (burst.address >> vm::KernelAllocation::kMarkShift == vm::KernelAllocation::kMark) return allocate(burst, data);
  HeldObject& from = objectAt(burst.address, "read");
  uint64_t offset = burst.address % kOffsetRange;
  std::optional<uint64_t> word = headerWordAt(from, alignDown(offset, sizeof(uint64_t)));
  uint64_t end = word ? alignDown(offset, sizeof(uint64_t)) + sizeof(uint64_t) : from.cells.bytes();
  if (offset > end || offset + burst.bytes > end + burst.slack) {
    faultOutside(from, "read", static_cast<int64_t>(offset), burst.bytes);
  }

  auto* bytes = static_cast<uint8_t*>(data);
  size_t inside = std::min<uint64_t>(burst.bytes, end - offset);
  if (word) {
    *word >>= 8 * (offset % sizeof(uint64_t));
    std::memcpy(bytes, &*word, inside);
  } else {
    objects_.read(from, offset, bytes, inside);
    from.writes.overlay(offset, bytes, inside);
    if (inside < burst.bytes) from.paddedBytes = std::max(from.paddedBytes, offset + burst.bytes);
  }
  std::fill(bytes + inside, bytes + burst.bytes, 0);
  return finish(from, burst, gc::Access::Read);
}

void Mmu::buffer(HeldObject& target, uint64_t offset, const uint8_t* data, size_t bytes) {
  if (offset + bytes > target.cells.bytes()) faultOutside(target, "write", static_cast<int64_t>(offset), bytes);
  if (target.isCopy) throw KernelFault(fmt::format("it wrote to `{}`, which is only a copy", target.path()));
  if (!target.cells.type().isArray()) checkFieldsAreWritable(target, offset, bytes);
  target.writes.write(offset, data, bytes, target.cells.bytes());
}

uint64_t Mmu::write(const FerryBurst& burst, const void* data, const uint8_t* strobes) {
  vm::RunningScope running(thread_);
  HeldObject& target = objectAt(burst.address, "write");
  for (size_t first = 0, end = 0; first < burst.bytes; first = end + 1) {
    end = strobes != nullptr ? first + strnlen(reinterpret_cast<const char*>(strobes) + first, burst.bytes - first)
                             : burst.bytes;
    if (end == first) continue;
    buffer(target, burst.address % kOffsetRange + first, static_cast<const uint8_t*>(data) + first, end - first);
  }
  return finish(target, burst, gc::Access::Write);
}

uint64_t Mmu::timeScratchBurst(const FerryBurst& burst) {
  return timer_.time(burst, gc::Access::Read, kFpgaMemory).cycles;
}

uint64_t Mmu::expose(FerryAddress array, uint64_t cycle, const void*& data) {
  constexpr uint64_t kLongestBurstBytes = uint64_t{1} << 30;
  vm::RunningScope running(thread_);
  const HeldObject& held = objectAt(array, "transfer");
  if (!held.cells.arePrimitiveElements()) {
    throw KernelFault(fmt::format("`{}` ({}) is no array of primitives", held.path(), held.cells.describe()));
  }
  uint64_t bytes = held.cells.bytes();
  {
    OffTheClock aside(thread_);
    data = leases_.emplace_back(thread_, held.object, held.cells.base(), bytes).data();
  }
  (leases_.back().isCopy() ? copiedBytes : directBytes).add(bytes);
  uint64_t cycles = 0;
  for (uint64_t done = 0; done < bytes; done += kLongestBurstBytes) {
    FerryBurst burst{array + done, static_cast<uint32_t>(std::min(kLongestBurstBytes, bytes - done)), 0, cycle};
    cycles = finish(held, burst, gc::Access::Read);
  }
  return cycles;
}

FerryArray Mmu::describe(FerryAddress array) {
  const HeldObject& held = objectAt(array, "stream");
  const vm::Class& type = held.cells.type();
  if (!type.isArray()) throw KernelFault(fmt::format("`{}` ({}) is no array", held.path(), held.cells.describe()));
  return {held.cells.bytes() >> type.hub->elementShift, 1U << type.hub->elementShift,
          static_cast<FerryType>(type.component->basicType)};
}

void Mmu::beforeNativeFunction() {
  if (!beforeNativeFunction_) return;
  vm::RunningScope running(thread_);
  beforeNativeFunction_();
}

FerryAddress Mmu::newArray(vm::BasicType elementType, int32_t length) {
  vm::RunningScope running(thread_);
  return holdNew(vm::newPrimitiveArray(thread_, elementType, length), "result", length);
}

uint64_t Mmu::allocate(const FerryBurst& burst, void* data) {
  using Address = vm::KernelAllocation;
  auto part = [&](unsigned shift, unsigned bits) {
    return static_cast<int32_t>(burst.address >> shift & ((1U << bits) - 1));
  };
  if (burst.bytes != sizeof(FerryAddress)) throw KernelFault("a read that makes an array must be of 8 bytes");
  auto element = static_cast<vm::BasicType>(Address::kElementTypes[part(Address::kTypeShift, 3)]);
  bool isScratch = part(Address::kScratchShift, 1) != 0;
  int32_t lengths[] = {part(Address::kRowsShift, Address::kRowsBits) - 1,
                       part(Address::kLengthShift, Address::kLengthBits)};
  auto make = [&]() -> vm::Result<vm::Handle> {
    if (lengths[0] < 0) return vm::newPrimitiveArray(thread_, element, lengths[1]);
    return vm::newMultiArray(thread_, *FERRY_TRY(vm::arrayClassOf(thread_, vm::primitiveArrayClass(element))), lengths);
  };
  FerryAddress address = holdNew(make(), isScratch ? "a new array" : "result", lengths[1]);
  std::memcpy(data, &address, sizeof address);
  HeldObject& held = *objects_.find(address);
  held.isScratch = isScratch;
  return finish(held, burst, gc::Access::Read);
}

FerryAddress Mmu::holdNew(vm::Result<vm::Handle> array, std::string_view name, int32_t length) {
  if (!array.ok()) {
    thread_.pendingException = nullptr;
    throw KernelFault(
        fmt::format("the heap has no room for {} of {} elements", name == "result" ? "its result" : name, length));
  }
  FerryAddress address = objects_.hold(array.value().get(), name);
  objects_.find(address)->isNew = true;
  return address;
}

}  // namespace ferry::hwbridge
