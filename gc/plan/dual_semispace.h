// What only the plan with several memories can tell.
#pragma once

#include <optional>

#include "gc/plan/plan.h"

namespace ferry::gc {

// The part of Plan::usedBytes that is outside the host. Empty under another plan.
std::optional<size_t> usedDeviceBytes(const Plan& plan);

}  // namespace ferry::gc
