// --check: asks every other host through ssh for its build.
#pragma once

#include "dsm/launch/host_file.h"
#include "dsm/launch/options.h"
#include "dsm/transport/handshake.h"

namespace ferry::dsm {

// Prints a line for each host. True if all are fit to join.
bool checkHosts(const LaunchOptions& options, const std::vector<HostEntry>& hosts, const Build& build);

// The whole life of a process whose part is Probe.
[[noreturn]] void actAsProbe(const Build& build);

}  // namespace ferry::dsm
