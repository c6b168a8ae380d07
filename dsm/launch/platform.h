// What can differ between two processes on one host, as it does between containers, and that a program could notice.
#pragma once

#include <string>

namespace ferry::dsm {

// Equal for processes that read the same monotonic clock, and whose C libraries compute the same.
std::string describePlatform();

}  // namespace ferry::dsm
