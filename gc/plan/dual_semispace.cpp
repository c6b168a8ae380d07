// A pair of semispaces in each of n memories (Faes, Christiaens and Stroobandt, "Mobility of Data in Distributed
// Hybrid Computing Systems", Algorithm 2). A survivor is copied to the memory that it prefers if that has room, and
// else to another. Objects are born on the host, and prefer it until they are told otherwise.
//
// The paper asks for room as it meets each object. A newcomer can then take the room of a resident that is traced
// later, and the outcome depends on the order of the roots. Here room is granted before the trace, to the longest
// waiting first and as if every resident were alive. If the trace frees room that someone waits for, another follows.
//
// Every collection traces all memories. So once more has spilled than the host can hold, a full host no longer means
// a collection: objects are born on the devices until as much again lies there, which keeps the total cost linear.
//
// Invariants: an object outside the host has a side record, whose `memory` names where it is (during a trace, where
// it is going). Every object that is not in the memory it prefers is listed in `waiting_`.
#include "gc/plan/dual_semispace.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "gc/object/side_record.h"
#include "gc/plan/semispace.h"
#include "gc/plan/verifier.h"
#include "gc/space/device_memory.h"

namespace ferry::gc {

namespace {

class DualSemispacePlan final : public SemispacePlan {
 public:
  explicit DualSemispacePlan(HeapLimits limits) : SemispacePlan(limits) {
    for (size_t bytes : limits.deviceBytes) devices_.emplace_back(bytes);
  }

  std::string_view name() const override { return "dual-semispace"; }
  size_t memoryCount() const override { return 1 + devices_.size(); }
  size_t usedBytes() const override { return SemispacePlan::usedBytes() + usedDeviceBytes(); }
  size_t capacityBytes() const override { return SemispacePlan::capacityBytes() + usedDeviceBytes(); }

  size_t usedDeviceBytes() const {
    size_t bytes = 0;
    for (const DeviceMemory& memory : devices_) bytes += memory.usedBytes();
    return bytes;
  }

  void prefer(Object* object, MemoryId memory) override {
    FERRY_ASSERT(memory < memoryCount());
    if (memory == kHostMemory && findSideRecord(object) == nullptr) return;
    SideRecord& record = ensureSideRecord(object);
    std::scoped_lock lock(mutex_);
    record.details().preferred = memory;
    listIfWaiting(record);
  }

  Address allocate(AllocationBuffer* buffer, size_t bytes) override {
    if (Address memory = SemispacePlan::allocate(buffer, bytes)) return memory;
    std::scoped_lock lock(mutex_);
    if (overflow_ && overflow_->bytes == bytes)
      return allocateOn(std::exchange(overflow_, std::nullopt)->memory, bytes);
    if (bytes > deviceBudgetBytes_) return 0;
    for (size_t memory = 1; memory < memoryCount(); memory++) {
      if (bytes > device(memory).capacityBytes() - device(memory).usedBytes()) continue;
      deviceBudgetBytes_ -= bytes;
      return allocateOn(memory, bytes);
    }
    return 0;
  }

  CollectionReport collect(VmBinding& vm, Effort effort, size_t wantedBytes) override {
    overflow_.reset();
    size_t usedBefore = usedBytes();
    if (waiting_.empty() && usedDeviceBytes() == 0) {
      copyToOtherHalf(vm, effort);  // With nothing to place, this is the semispace plan, down to its tracing loop.
    } else {
      grantRoom(SemispacePlan::usedBytes(), wantedBytes);
      do {
        trace(vm, effort);
      } while (grantRoom(liveHostBytes(), wantedBytes));
    }
    if (allocator_.exhausted() && liveHostBytes() + wantedBytes > hostLimitBytes(kCrampedParts, 0)) {
      relieveHost(vm, effort, wantedBytes);
    }
    resume(effort, overflow_ ? 0 : wantedBytes);
    size_t spilled = spilledBytes();
    deviceBudgetBytes_ = spilled > limits_.maximumBytes && !sizer_.givesUp() ? spilled : 0;
    return {.full = true, .usedBytesBefore = usedBefore, .usedBytesAfter = usedBytes()};
  }

  void verify(VmBinding& vm) override {
    std::vector<const BumpSpace*> spaces{survivors_, &eden_};
    std::vector<const LargeObjectSpace*> largeSpaces{&large_};
    for (const DeviceMemory& memory : devices_) {
      FERRY_ASSERT(memory.usedBytes() <= memory.capacityBytes());
      spaces.push_back(&memory.survivors());
      largeSpaces.push_back(&memory.large());
    }
    verifyHeap(vm, spaces, largeSpaces);
  }

  std::string_view spaceOf(const Object* object) const override {
    for (const DeviceMemory& memory : devices_) {
      if (!memory.contains(addressOf(object))) continue;
      if (memory.large().range().contains(addressOf(object))) return "large";
      return memory.usesLowerHalf() ? "lower-half" : "upper-half";
    }
    return SemispacePlan::spaceOf(object);
  }

 private:
  struct Migration {
    SideRecord* record;
    MemoryId from;
  };

  struct Overflow {
    MemoryId memory;
    size_t bytes;
  };

  struct ToGrantedMemory {
    DualSemispacePlan* plan;
    AddressRange hostCondemned;
    Address hostTop;
    Address hostLimit;  // What does not fit below this spills, as long as a device has room.

    // Arrays are full of nulls, which must not cost a look at every device.
    template <typename RangeOf>
    bool isOnDevice(Address object, RangeOf rangeOf) const {
      return object != 0 && std::ranges::any_of(plan->devices_, [=](const DeviceMemory& memory) {
               return rangeOf(memory).contains(object);
             });
    }

    bool moves(Address object) const {
      return hostCondemned.contains(object) ||
             isOnDevice(object, [](const DeviceMemory& memory) { return memory.survivors().range(); });
    }
    Address place(Address object, size_t bytes) {
      MemoryId memory = memoryOf(pointerAt<Object>(object));
      if (memory == kHostMemory && hostTop + bytes > hostLimit) memory = plan->spill(object, bytes);
      return memory == kHostMemory ? std::exchange(hostTop, hostTop + bytes)
                                   : plan->device(memory).spare().claim(bytes);
    }
    void remember(Address /*slot*/, Address /*target*/) const {}

    bool isLargeElsewhere(Address object) const {
      return isOnDevice(object, [](const DeviceMemory& memory) { return memory.large().range(); });
    }
    Address placeLarge(Address object, size_t bytes) const {
      LargeObjectSpace& space = plan->largeSpace(memoryOf(pointerAt<Object>(object)));
      if (space.range().contains(object)) return object;
      Address copy = space.allocate(bytes);
      FERRY_ASSERT(copy != 0);
      return copy;
    }
  };

  DeviceMemory& device(MemoryId memory) { return devices_[memory - 1]; }
  LargeObjectSpace& largeSpace(MemoryId memory) { return memory == kHostMemory ? large_ : device(memory).large(); }
  size_t liveHostBytes() const { return survivors_->used().bytes() + large_.usedBytes(); }

  // What the host may hold so that `wantedBytes` and one part in `spareParts` stay free for new objects.
  size_t hostLimitBytes(size_t spareParts, size_t wantedBytes) const {
    size_t limit = limits_.maximumBytes - limits_.maximumBytes / spareParts;
    return limit - std::min(limit, wantedBytes);
  }

  // Of the objects that would rather be on the host.
  size_t spilledBytes() const {
    size_t bytes = 0;
    for (const SideRecord* record : waiting_) {
      if (record->details().preferred == kHostMemory) bytes += record->object->sizeBytes();
    }
    return bytes;
  }

  Address allocateOn(MemoryId memory, size_t bytes) {
    Address object = device(memory).allocate(bytes);
    if (object == 0) return 0;
    SideRecord& record = ensureSideRecord(pointerAt<Object>(object));
    record.details().memory = memory;
    listIfWaiting(record);
    return object;
  }

  void listIfWaiting(SideRecord& record) {
    if (record.details().preferred != record.details().memory && !std::exchange(record.details().isWaiting, true))
      waiting_.push_back(&record);
  }

  void measureRoom(size_t hostRoomBytes) {
    roomBytes_ = {hostRoomBytes};
    for (const DeviceMemory& memory : devices_) roomBytes_.push_back(memory.capacityBytes() - memory.usedBytes());
  }

  std::optional<MemoryId> deviceWithRoomFor(size_t bytes) const {
    for (size_t memory = 1; memory < memoryCount(); memory++) {
      if (bytes <= roomBytes_[memory]) return memory;
    }
    return std::nullopt;
  }

  void grant(SideRecord& record, MemoryId memory, size_t bytes) {
    roomBytes_[memory] -= bytes;
    migrations_.push_back({&record, std::exchange(record.details().memory, memory)});
  }

  // Decides which of the waiting objects the next trace moves. False if none.
  bool grantRoom(size_t usedHostBytes, size_t wantedBytes) {
    size_t hostLimit = hostLimitBytes(kRoomyParts, wantedBytes);
    measureRoom(hostLimit - std::min(hostLimit, usedHostBytes));
    for (SideRecord* record : waiting_) {
      size_t bytes = record->object->sizeBytes();
      bool isPinned = bytes >= kLargeObjectBytes && LargeObjectSpace::isPinned(addressOf(record->object));
      if (record->details().preferred != record->details().memory && bytes <= roomBytes_[record->details().preferred] &&
          !isPinned) {
        grant(*record, record->details().preferred, bytes);
      }
    }
    return !migrations_.empty();
  }

  // Where an object goes that the host has no room for.
  MemoryId spill(Address object, size_t bytes) {
    std::optional<MemoryId> memory = deviceWithRoomFor(bytes);
    if (!memory) return kHostMemory;
    SideRecord& record = ensureSideRecord(pointerAt<Object>(object));
    grant(record, *memory, bytes);
    listIfWaiting(record);
    return *memory;
  }

  void trace(VmBinding& vm, Effort effort, size_t smallHostBytes = SIZE_MAX / 2) {
    for (DeviceMemory& memory : devices_) memory.large().condemn(LargeObjectSpace::Scope::All);
    flip(evacuateAll(vm, effort, ToGrantedMemory{this, condemned(), spare_->top(), spare_->top() + smallHostBytes})
             .hostTop);
    for (DeviceMemory& memory : devices_) memory.flip(poisoning_);

    // The VM has swept the side records, and none has been reused yet.
    for (auto [record, from] : std::exchange(migrations_, {})) {
      if (record->object != nullptr) vm.objectMigrated(record->object, from, record->details().memory);
    }
    std::erase_if(waiting_, [](SideRecord* record) {
      record->details().isWaiting =
          record->object != nullptr && record->details().preferred != record->details().memory;
      return !record->details().isWaiting;
    });
  }

  // The host is full. A large newcomer is born on a device; else large objects leave, then the small ones traced last.
  void relieveHost(VmBinding& vm, Effort effort, size_t wantedBytes) {
    measureRoom(0);
    if (wantedBytes >= kLargeObjectBytes && liveHostBytes() + wantedBytes > limits_.maximumBytes) {
      if (std::optional<MemoryId> memory = deviceWithRoomFor(wantedBytes)) overflow_ = {*memory, wantedBytes};
      if (overflow_ || wantedBytes > limits_.maximumBytes) return;
    }
    size_t limit = hostLimitBytes(kRoomyParts, wantedBytes);
    size_t smallBytes = survivors_->used().bytes();
    size_t largeBytes = large_.usedBytes();
    large_.forEachObjectOverlapping(large_.range(), [&](Address object) {
      size_t bytes = pointerAt<Object>(object)->sizeBytes();
      if (smallBytes + largeBytes <= limit || LargeObjectSpace::isPinned(object)) return;
      if (spill(object, bytes) != kHostMemory) largeBytes -= bytes;
    });
    if (!migrations_.empty() || deviceWithRoomFor(kElementsOffset)) {
      trace(vm, effort, limit - std::min(limit, largeBytes));
    }
  }

  // The host spills when less than a sixteenth of it is free, until an eighth is, and takes objects back only while
  // an eighth stays free. The gap keeps them from going to and fro.
  static constexpr size_t kCrampedParts = 16;
  static constexpr size_t kRoomyParts = 8;

  std::deque<DeviceMemory> devices_;
  std::mutex mutex_;  // Between mutators, for `waiting_` and for allocation on a device.
  std::vector<SideRecord*> waiting_;
  std::optional<Overflow> overflow_;  // The allocation that asked for the last collection, if a device is to take it.
  size_t deviceBudgetBytes_ = 0;      // What may yet be born on the devices before the next collection.
  std::vector<size_t> roomBytes_;     // By memory: what has not been granted.
  std::vector<Migration> migrations_;
};

}  // namespace

std::unique_ptr<Plan> makeDualSemispacePlan(HeapLimits limits) { return std::make_unique<DualSemispacePlan>(limits); }

std::optional<size_t> usedDeviceBytes(const Plan& plan) {
  const auto* dual = dynamic_cast<const DualSemispacePlan*>(&plan);
  return dual != nullptr ? std::optional(dual->usedDeviceBytes()) : std::nullopt;
}

}  // namespace ferry::gc
