// What must be the same on every node: the code of Ferry, and the JDK.
#pragma once

#include <string>

#include "dsm/transport/handshake.h"

namespace ferry::dsm {

Build buildOfThisProcess(const std::string& jdkHome);

}  // namespace ferry::dsm
