// A worker's side of vm/remote/authority.h. It passes each question to the master.
#pragma once

#include "dsm/heap/raw_memory.h"
#include "vm/remote/authority.h"

namespace ferry::dsm {

// Both live as long as the process.
vm::Authority& newRemoteAuthority();
// Plain accesses go through the cache.
vm::RawMemory& newRemoteRawMemory(RawMemory& cache);

}  // namespace ferry::dsm
