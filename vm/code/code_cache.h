// The memory that machine code lives in, and the way from an address in it to the code.
#pragma once

#include "gc/base/address_range.h"

namespace ferry::vm {

class CompiledCode;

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
