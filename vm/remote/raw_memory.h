// Raw memory in this process, and how the VM reaches raw memory wherever it is.
#pragma once

#include <atomic>
#include <cstring>

#include "vm/remote/authority.h"
#include "vm/threads/memory_faults.h"

namespace ferry::vm {

class LocalRawMemory final : public RawMemory {
  // Calls `access` with the address as a pointer to an integer of so many bytes.
  template <typename Access>
  [[gnu::always_inline]] static Result<void> accessInteger(Thread& thread, Address address, size_t bytes,
                                                           Access access) {
    switch (bytes) {
      case 1: return accessRaw(thread, [&] { access(pointerAt<uint8_t>(address)); });
      case 2: return accessRaw(thread, [&] { access(pointerAt<uint16_t>(address)); });
      case 4: return accessRaw(thread, [&] { access(pointerAt<uint32_t>(address)); });
      default: return accessRaw(thread, [&] { access(pointerAt<uint64_t>(address)); });
    }
  }

 public:
  void read(Thread& /*thread*/, Address address, void* to, size_t bytes) override {
    std::memmove(to, pointerAt<void>(address), bytes);
  }

  void write(Thread& /*thread*/, Address address, const void* from, size_t bytes) override {
    std::memmove(pointerAt<void>(address), from, bytes);
  }

  [[gnu::always_inline]] Result<uint64_t> loadVolatile(Thread& thread, Address address, size_t bytes) override {
    uint64_t value = 0;
    FERRY_TRY(
        accessInteger(thread, address, bytes, [&](auto* cell) { value = __atomic_load_n(cell, __ATOMIC_SEQ_CST); }));
    return value;
  }

  [[gnu::always_inline]] Result<void> storeVolatile(Thread& thread, Address address, size_t bytes,
                                                    uint64_t value) override {
    return accessInteger(thread, address, bytes, [&](auto* cell) { __atomic_store_n(cell, value, __ATOMIC_SEQ_CST); });
  }

  [[gnu::always_inline]] Result<uint64_t> compareAndExchange(Thread& thread, Address address, size_t bytes,
                                                             uint64_t expected, uint64_t desired) override {
    uint64_t witness = 0;
    auto exchange = [&]<typename Integer>(Integer* cell) {
      auto found = static_cast<Integer>(expected);
      std::atomic_ref(*cell).compare_exchange_strong(found, static_cast<Integer>(desired));
      witness = found;
    };
    FERRY_TRY(accessInteger(thread, address, bytes, exchange));
    return witness;
  }

  Result<void> copy(Thread& thread, Handle from, int64_t fromOffset, Handle to, int64_t toOffset,
                    int64_t bytes) override;
  Result<void> fill(Thread& thread, Address address, int64_t bytes, int8_t value) override;
};

extern constinit LocalRawMemory localRawMemory;

// Calls `use` with the run's RawMemory. The local one is passed as its own type, so that its functions are inlined,
// and a run without a cluster makes no virtual call.
template <typename Use>
[[gnu::always_inline]] inline auto withRawMemory(Use use) {
  RawMemory* rawMemory = runConfig().rawMemory;
  if (rawMemory == &localRawMemory) [[likely]]
    return use(localRawMemory);
  return use(*rawMemory);
}

// Plain accesses. Make them inside accessRaw.
inline void readRaw(Thread& thread, Address address, void* to, size_t bytes) {
  withRawMemory([&](auto& memory) { memory.read(thread, address, to, bytes); });
}

inline void writeRaw(Thread& thread, Address address, const void* from, size_t bytes) {
  withRawMemory([&](auto& memory) { memory.write(thread, address, from, bytes); });
}

// The bytes lie in `base`. If that is null, the offset is a raw address.
Result<void> readRange(Thread& thread, Handle base, int64_t offset, void* to, size_t bytes);
Result<void> writeRange(Thread& thread, Handle base, int64_t offset, const void* from, size_t bytes);

}  // namespace ferry::vm
