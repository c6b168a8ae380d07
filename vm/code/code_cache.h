// The memory that machine code lives in, and the way from an address in it to the code.
#pragma once

#include "gc/base/address_range.h"

namespace ferry::vm {

class CompiledCode;

// The cache hands out whole granules, aligned. A granule is a line of the processor's cache.
constexpr size_t kCodeGranuleBytes = 64;

// The one reason for refusing a method that may pass.
constexpr const char* kCodeCacheIsFull = "code-cache-full";

// Memory that a compiler's own linker has taken from the cache. Destroying this gives it back. Any thread may do so,
// even while the world is stopped, so the destructor must not wait for a thread that is running Java code.
class LinkedMemory {
 public:
  virtual ~LinkedMemory() = default;
};

// Executable and writable. Empty if there is no room.
AddressRange allocateCodeMemory(size_t bytes);
void freeCodeMemory(AddressRange range);

size_t usedCodeBytes();
size_t codeCacheBytes();

// Until the memory is freed.
void setCodeOwner(AddressRange range, CompiledCode* code);
// Null if the address is not in compiled code.
CompiledCode* findCodeOwner(Address address);

}  // namespace ferry::vm
