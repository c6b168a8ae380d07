#include "dsm/transport/network.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstring>

#include "dsm/transport/error.h"
#include "dsm/transport/number.h"

namespace ferry::dsm {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kEveryAddress = "0.0.0.0";

struct Interface {
  std::string name;
  std::string address;
  uint32_t bits;
  bool isLoopback;
};

std::vector<Interface> interfaces() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) throw ClusterError("cannot list the network interfaces: {}", std::strerror(errno));
  std::vector<Interface> found;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET || (entry->ifa_flags & IFF_UP) == 0)
      continue;
    in_addr address = reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr;
    found.push_back(
        {entry->ifa_name, inet_ntoa(address), ntohl(address.s_addr), (entry->ifa_flags & IFF_LOOPBACK) != 0});
  }
  freeifaddrs(first);
  return found;
}

bool matches(const Interface& interface, const std::string& wanted) {
  size_t slash = wanted.find('/');
  if (slash == std::string::npos) return wanted == interface.name || wanted == interface.address;
  in_addr network{};
  std::optional<unsigned> prefix = parseNumber(wanted.substr(slash + 1), 1, 32);
  if (!prefix || inet_pton(AF_INET, wanted.substr(0, slash).c_str(), &network) != 1) {
    throw ClusterUsageError("--interface={} is neither a name such as eth0 nor a network such as 10.1.0.0/16", wanted);
  }
  return (interface.bits ^ ntohl(network.s_addr)) >> (32 - *prefix) == 0;
}

std::string addressOn(const std::string& wanted) {
  std::vector<std::string> others;
  for (const Interface& interface : interfaces()) {
    if (matches(interface, wanted)) return interface.address;
    others.push_back(interface.name + " " + interface.address);
  }
  throw ClusterError("--interface={} matches nothing on {}, which has {}", wanted, hostName(), fmt::join(others, ", "));
}

}  // namespace

PortRange PortRange::parse(const std::string& text) {
  if (text.empty()) return {};
  size_t dash = text.find('-');
  std::optional<unsigned> first = parseNumber(text.substr(0, dash), 1, UINT16_MAX);
  std::optional<unsigned> last = dash == std::string::npos ? first : parseNumber(text.substr(dash + 1), 1, UINT16_MAX);
  if (!first || !last || *first > *last) {
    throw ClusterUsageError("--ports={} is not a range such as 40000-40100, within 1-65535", text);
  }
  return {static_cast<uint16_t>(*first), static_cast<uint16_t>(*last)};
}

Binding Binding::choose(bool spansHosts, const std::string& interface, const std::string& ports) {
  PortRange range = PortRange::parse(ports);
  // A wrong interface is reported even when this job has no use for it.
  std::string chosen = interface.empty() ? "" : addressOn(interface);
  if (!spansHosts) return {kLoopback, {kLoopback}, range};
  if (!chosen.empty()) return {chosen, {chosen}, range};

  Binding binding{kEveryAddress, {}, range};
  for (const Interface& candidate : interfaces()) {
    if (!candidate.isLoopback) binding.advertised.push_back(candidate.address);
  }
  if (binding.advertised.empty())
    throw ClusterError("{} has no IPv4 address that another host could reach", hostName());
  return binding;
}

std::string hostName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

bool isThisHost(const std::string& name) {
  std::string own = hostName();
  for (const std::string& spelling : {std::string("localhost"), own, own.substr(0, own.find('.'))}) {
    if (strcasecmp(name.c_str(), spelling.c_str()) == 0) return true;
  }
  return std::ranges::any_of(interfaces(), [&](const Interface& interface) { return interface.address == name; });
}

}  // namespace ferry::dsm
