// What the command line says about starting a job. This header needs no library.
#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace ferry::dsm {

struct LaunchOptions {
  // The words after the executable's name. Workers are started with the same, as mpirun and srun do.
  std::vector<std::string> arguments;
  // Of this node. All nodes must have the same JDK, though not in the same place.
  std::string jdkHome;

  unsigned nodes = 0;       // -n; 0 leaves it to the launcher or the host file.
  bool pin = false;         // --pin
  std::string hostFile;     // --hosts
  bool check = false;       // --check
  bool plaintext = false;   // --plaintext
  std::string ssh = "ssh";  // --ssh: a command with its options, split at spaces.
  std::string remoteVm;     // --remote-vm; by default, the path of this executable.
  std::string interface;    // --interface: a name such as eth0, or a network such as 10.1.0.0/16.
  std::string ports;        // --ports: FIRST-LAST; by default the system chooses.
  std::chrono::milliseconds timeout = std::chrono::seconds(10);  // --timeout: how long a node may be silent.
};

}  // namespace ferry::dsm
