// The memory management unit between a kernel and the heap. It translates each burst, checks its bounds and times it.
//
// The calling thread is blocked while the kernel computes, so other threads and the collector go on. It runs again for
// the length of each burst.
#pragma once

#include "hwbridge/clock/clock.h"
#include "hwbridge/clock/traffic.h"
#include "hwbridge/device/host.h"
#include "hwbridge/mmu/held_objects.h"
#include "vm/heap/heap_access.h"

namespace ferry::hwbridge {

class Mmu final : public Host {
 public:
  // A native library is `onHost`: its accesses are the host's, and take no cycles of their own.
  Mmu(vm::Thread& thread, HeldObjects& objects, PlacementPolicy& policy, bool onHost,
      double clockHertz = profile().clockHertz)
      : thread_(thread), objects_(objects), policy_(policy), onHost_(onHost), timer_(clockHertz) {}

  uint64_t read(const FerryBurst& burst, void* data) override;
  uint64_t write(const FerryBurst& burst, const void* data, const uint8_t* strobes) override;
  uint64_t timeScratchBurst(const FerryBurst& burst) override;
  uint64_t expose(FerryAddress array, uint64_t cycle, const void*& data) override;
  FerryArray describe(FerryAddress array) override;
  FerryAddress newArray(vm::BasicType elementType, int32_t length) override;
  void beforeNativeFunction() override;

  // It runs with the thread running, and may throw a KernelFault.
  void callBeforeNativeFunction(std::function<void()> action) { beforeNativeFunction_ = std::move(action); }

  // Later bursts take no cycles, and are not counted as traffic.
  void stopTiming() { isTimed_ = false; }

  uint64_t linkBytes() const { return timer_.linkBytes(); }
  // All that the kernel has read and written, wherever it lies.
  uint64_t accessedBytes() const { return accessedBytes_; }

 private:
  HeldObject& objectAt(FerryAddress address, std::string_view access);
  uint64_t allocate(const FerryBurst& burst, void* data);
  FerryAddress holdNew(vm::Result<vm::Handle> array, std::string_view name, int32_t length);
  void buffer(HeldObject& target, uint64_t offset, const uint8_t* data, size_t bytes);
  uint64_t finish(const HeldObject& held, const FerryBurst& burst, gc::Access access);

  vm::Thread& thread_;
  HeldObjects& objects_;
  PlacementPolicy& policy_;
  bool onHost_;
  bool isTimed_ = true;
  std::function<void()> beforeNativeFunction_;
  BurstTimer timer_;
  uint64_t accessedBytes_ = 0;
  std::vector<vm::heap::Lease> leases_;
};

}  // namespace ferry::hwbridge
