// A java.nio.ByteBuffer over memory that C++ owns.
#pragma once

#include "vm/threads/thread.h"

namespace ferry::vm {

Result<Handle> newDirectBuffer(Thread& thread, void* memory, int64_t capacity);

}  // namespace ferry::vm
