// Arguments with which even a correct kernel may differ from its Java body, as far as the MMU can see them.
#pragma once

#include <optional>
#include <string>

#include "hwbridge/manifest/manifest.h"
#include "hwbridge/mmu/held_objects.h"

namespace ferry::hwbridge {

// After the kernel has run. Names the first hazard, if there is one.
std::optional<std::string> findHazard(const HeldObjects& objects, const Manifest& manifest);

}  // namespace ferry::hwbridge
