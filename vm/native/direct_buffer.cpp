#include "vm/native/direct_buffer.h"

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"

namespace ferry::vm {

Result<Handle> newDirectBuffer(Thread& thread, void* memory, int64_t capacity) {
  static constinit KnownMethod constructor{"java/nio/DirectByteBuffer", "<init>", "(JI)V"};
  if (capacity < 0 || capacity > INT32_MAX) {
    return throwNew(thread, "java/lang/IllegalArgumentException",
                    "a direct buffer cannot hold " + std::to_string(capacity) + " bytes");
  }
  return construct(thread, constructor, {static_cast<int64_t>(addressOf(memory)), static_cast<int32_t>(capacity)});
}

}  // namespace ferry::vm
