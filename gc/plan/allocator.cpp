#include "gc/plan/allocator.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace ferry::gc {

namespace {

// A buffer doubles at each refill, so a thread never holds much more than it has used since the last collection.
constexpr size_t kFirstRefillBytes = 512;
// Threads contend for each refill, so these must be rare.
constexpr size_t kLargestRefillBytes = 256 * kKiB;
// A refill is zeroed and handed over in steps, each of which should still be in the first-level cache when it is used.
constexpr size_t kStepBytes = 16 * kKiB;
// A buffer with more than this left is kept, and the object that did not fit goes beside it.
constexpr size_t kLargestDiscardBytes = 512;

static_assert(kStepBytes < kLargeObjectBytes, "a large object must never fit a buffer");

// The word at a buffer's limit says how far the limit may move.
Address& lastLimitOf(const AllocationBuffer& buffer) { return *pointerAt<Address>(buffer.limit); }

Address allocateAndStep(AllocationBuffer& buffer, size_t bytes) {
  Address lastLimit = lastLimitOf(buffer);
  Address limit = std::min(lastLimit, buffer.top + bytes + kStepBytes);
  std::memset(pointerAt<void>(buffer.limit), 0, limit - buffer.limit);
  buffer.limit = limit;
  lastLimitOf(buffer) = lastLimit;
  return std::exchange(buffer.top, buffer.top + bytes);
}

}  // namespace

Address Allocator::allocate(BumpSpace& eden, LargeObjectSpace& large, AllocationBuffer* buffer, size_t bytes) {
  Address memory = bytes < kLargeObjectBytes ? allocateSmall(eden, buffer, bytes) : allocateLarge(large, bytes);
  if (memory == 0) exhausted_.store(true, std::memory_order_relaxed);
  return memory;
}

Address Allocator::allocateSmall(BumpSpace& eden, AllocationBuffer* buffer, size_t bytes) {
  size_t leftBytes = buffer != nullptr && buffer->limit != 0 ? lastLimitOf(*buffer) - buffer->top : 0;
  if (bytes <= leftBytes) return allocateAndStep(*buffer, bytes);
  size_t refillBytes = 0;
  if (buffer != nullptr && leftBytes <= kLargestDiscardBytes) {
    size_t doubled = buffer->limit == 0 ? 0 : 2 * buffer->refillBytes;
    refillBytes = std::clamp(doubled, kFirstRefillBytes, kLargestRefillBytes);
  }
  size_t grantedBytes = spend(bytes, refillBytes);
  if (grantedBytes == 0) return 0;
  Address memory = eden.claim(grantedBytes);
  if (grantedBytes == bytes) return addressOf(std::memset(pointerAt<void>(memory), 0, bytes));
  *buffer = {.top = memory, .limit = memory, .refillBytes = refillBytes};
  lastLimitOf(*buffer) = memory + grantedBytes - sizeof(Address);
  return allocateAndStep(*buffer, bytes);
}

Address Allocator::allocateLarge(LargeObjectSpace& large, size_t bytes) {
  if (spend(bytes, 0) == 0) return 0;
  Address memory = large.allocate(bytes);
  if (memory == 0) spentBytes_.fetch_sub(bytes, std::memory_order_relaxed);
  return memory;
}

size_t Allocator::spend(size_t neededBytes, size_t optionalBytes) {
  size_t spent = spentBytes();
  size_t granted = 0;
  do {
    if (budgetBytes_ - spent < neededBytes) return 0;
    granted = std::min(budgetBytes_ - spent, neededBytes + optionalBytes);
  } while (!spentBytes_.compare_exchange_weak(spent, spent + granted, std::memory_order_relaxed));
  return granted;
}

void Allocator::setBudget(size_t bytes) {
  budgetBytes_ = alignDown(bytes, kObjectAlignment);
  spentBytes_ = 0;
  exhausted_ = false;
}

}  // namespace ferry::gc
