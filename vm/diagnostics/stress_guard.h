// A guard that proves the barriers without a cluster (--guard-stress). A thread keeps revoking objects and array
// chunks that the program is using, and fills them with poison. A miss blocks, sometimes collects, and restores the
// data. So an access that bypasses its guard, or trusts one for too long, reads poison or loses its write.
#pragma once

#include "vm/heap/barriers.h"

namespace ferry::vm {

Guard& stressGuard();
void startRevoking(uint64_t seed);

}  // namespace ferry::vm
