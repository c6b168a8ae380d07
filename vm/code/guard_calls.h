// Counts how often a guard in compiled code calls the VM. That is rare in a loop whose chunks are open.
#pragma once

namespace ferry::vm {

void countGuardCall();

}  // namespace ferry::vm
