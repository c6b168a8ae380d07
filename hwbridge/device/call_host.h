// The host as a device sees it during one call: a Host behind C functions, plus the call's scratch memory.
//
// Invariant: no exception crosses into a device. The first fault is kept, and every later request is refused.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hwbridge/device/host.h"

namespace ferry::hwbridge {

class CallHost : public FerryHost {
 public:
  static constexpr const char* kOutOfMemory = "the process has no memory left for the call";

  explicit CallHost(Host& host);

  // Throws a KernelFault if it is too large. `name` must outlive this.
  FerryAddress addScratch(const std::string& name, uint64_t bytes);

  // False after a fault.
  bool beforeNativeFunction();

  void noteFault(const std::string& reason) {
    if (!fault_) fault_ = reason;
  }
  std::optional<std::string>& fault() { return fault_; }

 private:
  struct ScratchMemory {
    const std::string* name;
    std::vector<uint8_t> bytes;
  };

  template <typename Request>
  static int64_t serve(FerryHost* host, Request request);

  // Null for an address in the heap.
  ScratchMemory* scratchAt(FerryAddress address);
  uint64_t readBurst(const FerryBurst& burst, uint8_t* data);
  uint64_t writeBurst(const FerryBurst& burst, const uint8_t* data, const uint8_t* strobes);

  Host& host_;
  std::vector<ScratchMemory> scratch_;
  std::optional<std::string> fault_;
};

}  // namespace ferry::hwbridge
