#include "hwbridge/model/slots.h"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "hwbridge/model/clock.h"
#include "vm/support/events.h"
#include "vm/support/stats.h"

namespace ferry::hwbridge {
namespace {

vm::Counter reconfigurations{"hw", "reconfigurations"};
vm::Measure reconfigurationSeconds{"hw", "reconfiguration_seconds"};

struct FpgaSlot {
  std::string kernel;  // Empty until it is first configured.
  double freeAtSeconds = 0;
};

std::mutex mutex;
std::vector<FpgaSlot> slots;

// The best is an idle slot with the kernel, then an empty one, then a wait for the kernel, then the longest idle.
FpgaSlot& chooseSlot(const std::string& kernel, double now) {
  slots.resize(static_cast<size_t>(profile().slots));
  return *std::ranges::min_element(slots, {}, [&](const FpgaSlot& slot) {
    bool holdsIt = slot.kernel == kernel;
    return std::tuple(!holdsIt || slot.freeAtSeconds > now, !slot.kernel.empty(), !holdsIt, slot.freeAtSeconds);
  });
}

}  // namespace

bool chargeKernelCall(const vm::Thread& thread, const std::string& kernel, double seconds) {
  std::scoped_lock lock(mutex);
  FpgaSlot& slot = chooseSlot(kernel, modelledSeconds(thread));
  bool reconfigures = slot.kernel != kernel;
  if (reconfigures) {
    slot.kernel = kernel;
    reconfigurations.add();
    reconfigurationSeconds.add(profile().reconfigurationSeconds);
    if (vm::tracing(vm::Topic::Hw)) {
      vm::emit(vm::Topic::Hw, "configured", {}, {{"slot", &slot - slots.data()}, {"kernel", kernel}});
    }
  }
  advanceTo(thread, slot.freeAtSeconds);
  spend(Activity::Kernel, seconds);
  if (hasClock()) slot.freeAtSeconds = modelledSeconds(thread);
  return reconfigures;
}

}  // namespace ferry::hwbridge
