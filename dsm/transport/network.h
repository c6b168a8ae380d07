// Where a node listens: the choice of addresses and ports. All addresses are IPv4.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ferry::dsm {

struct PortRange {
  uint16_t first = 0;  // 0 lets the system choose.
  uint16_t last = 0;

  // "FIRST-LAST", one port, or nothing.
  static PortRange parse(const std::string& text);
};

struct Binding {
  std::string address;
  std::vector<std::string> advertised;  // For peers to try.
  PortRange ports;

  // Loopback, unless the job spans hosts. `interface` is empty, a name, or a network such as 10.1.0.0/16.
  static Binding choose(bool spansHosts, const std::string& interface, const std::string& ports);
};

std::string hostName();
// By its name or one of its addresses. No name server is asked.
bool isThisHost(const std::string& name);

}  // namespace ferry::dsm
