// JNI's invocation interface: how threads that Java did not start enter and leave the VM.
#pragma once

#include <cstdint>

#include "vm/objects/handle.h"

namespace ferry::vm {

bool isSupportedJniVersion(int32_t version);

// The group that an attached thread joins unless it names another. Set once, during the library's boot.
void setMainThreadGroup(Handle group);
Handle mainThreadGroup();

}  // namespace ferry::vm
