#include "vm/config/run_config.h"

#include <utility>

#include "gc/base/assert.h"

namespace ferry::vm {

std::optional<std::string_view> findConflict(const RunConfig& config) {
  const Barriers& barriers = config.barriers;
  if (config.authority == nullptr || config.rawMemory == nullptr) return "a run needs an authority and raw memory";
  if (config.node >= config.nodes) return "this node is not one of the run's nodes";
  if (config.nodes > 1 && config.cluster == nullptr) return "several nodes need a cluster";
  if (config.cluster != nullptr && barriers.guard == nullptr) return "a cluster needs a guard";
  if (barriers.dropsSilentStores && barriers.guard == nullptr) return "only a guard drops silent stores";
  if (barriers.watch != nullptr && !barriers.counts) return "a watch hears only of counted accesses";
  if (config.isProfiling) {
    if (!barriers.counts) return "a profile needs counts";
    if (barriers.guard != nullptr) return "the interpreter applies no guard while it profiles";
    if (barriers.watch != nullptr) return "compiled code tells a watch of no access while it profiles";
  }
  return std::nullopt;
}

void installRunConfig(RunConfig config) {
  static bool isInstalled = false;
  FERRY_ASSERT(!isInstalled);
  isInstalled = true;
  InstalledRunConfig::value = std::move(config);
}

}  // namespace ferry::vm
