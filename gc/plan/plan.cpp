// The list of plans.
#include "gc/plan/plan.h"

#include <algorithm>
#include <array>
#include <new>

#include "gc/base/pages.h"

namespace ferry::gc {

std::unique_ptr<Plan> makeSemispacePlan(HeapLimits limits);
std::unique_ptr<Plan> makeDualSemispacePlan(HeapLimits limits);
std::unique_ptr<Plan> makeGenerationalPlan(HeapLimits limits);

namespace {

struct PlanEntry {
  std::string_view name;
  std::unique_ptr<Plan> (*make)(HeapLimits);
};

constexpr std::array kPlans = {
    PlanEntry{"semispace", makeSemispacePlan},
    PlanEntry{"dual-semispace", makeDualSemispacePlan},
    PlanEntry{"generational", makeGenerationalPlan},
};

// All that a process has. A larger heap would overflow the sums of sizes before the system could refuse it.
constexpr size_t kAddressSpaceBytes = size_t{1} << 47;

}  // namespace

size_t defaultMaximumHeapBytes() { return alignDown(physicalMemoryBytes() / 4, kMiB); }

std::span<const std::string_view> planNames() {
  static constexpr auto kNames = [] {
    std::array<std::string_view, kPlans.size()> names{};
    for (size_t index = 0; index < names.size(); ++index) names[index] = kPlans[index].name;
    return names;
  }();
  return kNames;
}

std::unique_ptr<Plan> makePlan(std::string_view name, HeapLimits limits) {
  if (limits.maximumBytes == 0) limits.maximumBytes = std::max(defaultMaximumHeapBytes(), limits.initialBytes);
  if (limits.maximumBytes > kAddressSpaceBytes) throw std::bad_alloc();
  for (const PlanEntry& plan : kPlans) {
    if (plan.name == name) return plan.make(limits);
  }
  return nullptr;
}

}  // namespace ferry::gc
