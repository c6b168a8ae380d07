#include "hwbridge/device/call_host.h"

#include <fmt/core.h>

#include <algorithm>

namespace ferry::hwbridge {
namespace {

constexpr uint64_t kLargestScratchBytes = uint64_t{1} << 30;

uint64_t offsetOf(FerryAddress address) { return address & ((uint64_t{1} << FERRY_OFFSET_BITS) - 1); }

[[noreturn]] void faultOutside(const char* access, const FerryBurst& burst, const std::string& name, size_t size) {
  throw KernelFault(
      fmt::format("a {} of {} bytes at offset {} is out of bounds for the scratch memory `{}` of {} bytes", access,
                  burst.bytes, offsetOf(burst.address), name, size));
}

}  // namespace

template <typename Request>
int64_t CallHost::serve(FerryHost* host, Request request) {
  auto& self = *static_cast<CallHost*>(host);
  if (self.fault_) return FERRY_FAULT;
  try {
    return static_cast<int64_t>(request(self));
  } catch (const KernelFault& fault) {
    self.noteFault(fault.what());
  } catch (const std::bad_alloc&) {
    self.noteFault(kOutOfMemory);
  }
  return FERRY_FAULT;
}

CallHost::CallHost(Host& host) : FerryHost(), host_(host) {
  size = sizeof(FerryHost);
  read = [](FerryHost* base, const FerryBurst* burst, void* data) {
    return serve(base, [&](CallHost& self) { return self.readBurst(*burst, static_cast<uint8_t*>(data)); });
  };
  write = [](FerryHost* base, const FerryBurst* burst, const void* data, const uint8_t* strobes) {
    return serve(base,
                 [&](CallHost& self) { return self.writeBurst(*burst, static_cast<const uint8_t*>(data), strobes); });
  };
  describe = [](FerryHost* base, FerryAddress address, FerryArray* array) {
    return static_cast<int>(serve(base, [&](CallHost& self) {
      ScratchMemory* scratch = self.scratchAt(address);
      *array = scratch != nullptr ? FerryArray{scratch->bytes.size(), 1, 'B'}
                                  : self.host_.describe(address - offsetOf(address));
      return 0;
    }));
  };
  expose = [](FerryHost* base, FerryAddress array, uint64_t cycle, const void** data) {
    return serve(base, [&](CallHost& self) {
      if (offsetOf(array) != 0) throw KernelFault(fmt::format("the address {:#x} is not the start of an array", array));
      ScratchMemory* scratch = self.scratchAt(array);
      if (scratch == nullptr) return self.host_.expose(array, cycle, *data);
      *data = scratch->bytes.data();
      return uint64_t{0};
    });
  };
  fail = [](FerryHost* base, const char* reason) {
    static_cast<CallHost*>(base)->noteFault(reason != nullptr ? reason : "no reason given");
  };
}

bool CallHost::beforeNativeFunction() {
  auto request = [](CallHost& self) {
    self.host_.beforeNativeFunction();
    return 0;
  };
  return serve(this, request) != FERRY_FAULT;
}

FerryAddress CallHost::addScratch(const std::string& name, uint64_t bytes) {
  if (bytes > kLargestScratchBytes) {
    throw KernelFault(fmt::format("the scratch memory `{}` would take {} bytes, and the limit is 1 GiB", name, bytes));
  }
  scratch_.push_back({&name, std::vector<uint8_t>(bytes)});
  return (kFirstScratchHandle + scratch_.size() - 1) << FERRY_OFFSET_BITS;
}

CallHost::ScratchMemory* CallHost::scratchAt(FerryAddress address) {
  uint64_t handle = address >> FERRY_OFFSET_BITS;
  if (handle < kFirstScratchHandle) return nullptr;
  if (handle - kFirstScratchHandle >= scratch_.size()) {
    throw KernelFault(fmt::format("the address {:#x} is out of bounds: it lies in no object", address));
  }
  return &scratch_[handle - kFirstScratchHandle];
}

uint64_t CallHost::readBurst(const FerryBurst& burst, uint8_t* data) {
  ScratchMemory* scratch = scratchAt(burst.address);
  if (scratch == nullptr) return host_.read(burst, data);
  uint64_t offset = offsetOf(burst.address);
  size_t size = scratch->bytes.size();
  if (offset > size || offset + burst.bytes > size + burst.slack) faultOutside("read", burst, *scratch->name, size);
  size_t inside = std::min<size_t>(burst.bytes, size - offset);
  std::fill(std::copy_n(scratch->bytes.data() + offset, inside, data), data + burst.bytes, 0);
  return burst.cycle == kUntimedCycle ? 0 : host_.timeScratchBurst(burst);
}

uint64_t CallHost::writeBurst(const FerryBurst& burst, const uint8_t* data, const uint8_t* strobes) {
  ScratchMemory* scratch = scratchAt(burst.address);
  if (scratch == nullptr) return host_.write(burst, data, strobes);
  uint64_t offset = offsetOf(burst.address);
  for (size_t index = 0; index < burst.bytes; ++index) {
    if (strobes != nullptr && strobes[index] == 0) continue;
    if (offset + index >= scratch->bytes.size()) faultOutside("write", burst, *scratch->name, scratch->bytes.size());
    scratch->bytes[offset + index] = data[index];
  }
  return burst.cycle == kUntimedCycle ? 0 : host_.timeScratchBurst(burst);
}

}  // namespace ferry::hwbridge
