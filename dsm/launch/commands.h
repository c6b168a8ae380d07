// How Ferry starts itself: with the user's own command line, and a variable that gives the new process its part.
#pragma once

#include "dsm/launch/host_file.h"
#include "dsm/launch/options.h"
#include "dsm/launch/process.h"

namespace ferry::dsm {

enum class Part : uint8_t {
  None,    // A user or a launcher started it.
  Worker,  // A node. Its ticket is on standard input.
  Agent,   // The far end of ssh. It starts that host's workers, and ends them when its standard input ends.
  Probe,   // Tells --check about its build.
};

// Removes the variable, so that the program's own children do not see it.
Part takePartFromEnvironment();

Command localCommand(const LaunchOptions& options, Part part);
Command remoteCommand(const LaunchOptions& options, Part part, const HostEntry& host);
std::string remoteVmOf(const LaunchOptions& options);

// What the status of a remote command says about its host, if anything: "unreachable" or "no vm at PATH".
std::optional<std::string> diagnoseSsh(int status, const LaunchOptions& options);

}  // namespace ferry::dsm
