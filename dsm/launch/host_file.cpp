#include "dsm/launch/host_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <sstream>

#include "dsm/transport/error.h"
#include "dsm/transport/number.h"
#include "gc/base/address.h"

namespace ferry::dsm {
namespace {

constexpr size_t kLargestFile = kMiB;

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  size_t start = 0;
  for (size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size()) {
    result.append(text, start, at - start).append(to);
  }
  text = result.append(text, start);
}

// A name goes on ssh's command line, where a leading dash would make it an option.
bool isName(std::string_view name) {
  auto isAllowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || std::strchr("._-", letter) != nullptr;
  };
  return !name.empty() && !name.starts_with('-') && std::ranges::all_of(name, isAllowed);
}

void setKey(HostEntry& host, const std::string& key, const std::string& value) {
  auto number = [&] {
    if (auto parsed = parseNumber(value, 1, UINT16_MAX)) return *parsed;
    throw ClusterError("{} must be a number from 1 to 65535, not '{}'", key, value);
  };
  if (key == "slots" || key == "cpu" || key == "count") {
    host.slots = number();
  } else if (key == "max_slots" || key == "max-slots" || key == "slots_max" || key == "slots-max") {
    host.maxSlots = number();
  } else if (key == "port") {
    host.port = number();
  } else if (key == "username" || key == "user_name" || key == "user-name") {
    host.user = value;
  } else {
    throw ClusterError("'{}' is not one of slots, max_slots, username and port", key);
  }
}

HostEntry parseEntry(const std::string& first, std::istream& rest) {
  size_t at = first.find('@');
  HostEntry host{.name = first.substr(at + 1), .user = at == std::string::npos ? "" : first.substr(0, at), .slots = 0};
  if (!isName(host.name)) throw ClusterError("'{}' is not a host name or an IPv4 address; write HOST slots=N", first);
  for (std::string key, equals, value; rest >> key;) {
    if (!(rest >> equals >> value) || equals != "=") {
      throw ClusterError("expected KEY=VALUE at '{}'; each host has a line of its own", key);
    }
    setKey(host, key, value);
  }
  if (!host.user.empty() && !isName(host.user)) throw ClusterError("'{}' is not a user name", host.user);
  if (host.slots == 0) host.slots = host.maxSlots == HostEntry().maxSlots ? 1 : host.maxSlots;
  if (host.slots > host.maxSlots) throw ClusterError("slots is more than max_slots");
  return host;
}

void merge(HostEntry& host, const HostEntry& repeat) {
  host.slots = std::min<unsigned>(host.slots + repeat.slots, UINT16_MAX);
  host.maxSlots = std::min<unsigned>(host.maxSlots + repeat.maxSlots, UINT16_MAX);
}

}  // namespace

std::vector<HostEntry> parseHostFile(std::string_view text, const std::string& source) {
  if (text.find('\0') != std::string_view::npos) throw ClusterError("{} is not plain text; save it as UTF-8", source);
  std::string plain(text);
  replaceAll(plain, "\uFEFF", "");
  replaceAll(plain, "\u00A0", " ");
  replaceAll(plain, "\r\n", "\n");
  replaceAll(plain, "\r", "\n");
  replaceAll(plain, "=", " = ");

  std::vector<HostEntry> hosts;
  std::istringstream lines(plain);
  std::string line;
  for (size_t number = 1; std::getline(lines, line); number++) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string first;
    if (!(words >> first)) continue;
    try {
      HostEntry host = parseEntry(first, words);
      auto isSame = [&](const HostEntry& other) { return other.name == host.name && other.port == host.port; };
      if (auto earlier = std::ranges::find_if(hosts, isSame); earlier != hosts.end()) {
        merge(*earlier, host);
      } else if (hosts.size() < kMaxNodes) {  // Further hosts would never get a node.
        hosts.push_back(host);
      }
    } catch (const ClusterError& error) {
      throw ClusterError("{}:{}: {}", source, number, error.what());
    }
  }
  if (hosts.empty()) throw ClusterError("{} names no host", source);
  return hosts;
}

std::vector<HostEntry> readHostFile(const std::string& path) {
  std::string text(kLargestFile + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), text.size());
  if (file) throw ClusterError("the host file {} is larger than 1 MB", path);
  if (!file.eof()) throw ClusterError("cannot read the host file {}: {}", path, std::strerror(errno));
  text.resize(file.gcount());
  return parseHostFile(text, path);
}

std::vector<Share> shareOut(const std::vector<HostEntry>& hosts, unsigned nodes) {
  std::vector<Share> shares = {{{.name = hostName(), .user = {}, .slots = 0, .maxSlots = 0}}};
  for (const HostEntry& host : hosts) {
    if (host.needsSsh()) {
      shares.push_back({host});
    } else {
      merge(shares.front().host, host);
    }
  }
  if (HostEntry& here = shares.front().host; here.slots == 0) here.slots = here.maxSlots = 1;

  unsigned slots = 0;
  unsigned room = 0;
  for (const Share& share : shares) {
    slots += share.host.slots;
    room += share.host.maxSlots;
  }
  unsigned left = nodes != 0 ? nodes : slots;
  if (left > kMaxNodes) throw ClusterUsageError("the hosts have {} slots; choose at most {} with -n", left, kMaxNodes);
  if (left > room) throw ClusterUsageError("-n {} is more than the {} nodes that max_slots allows", left, room);

  for (Share& share : shares) left -= share.count = std::min(left, share.host.slots);
  for (size_t turn = 0; left > 0; turn++) {
    Share& share = shares[turn % shares.size()];
    if (share.count == share.host.maxSlots) continue;
    share.count++;
    left--;
  }
  std::erase_if(shares, [](const Share& share) { return share.count == 0; });
  for (size_t index = 1; index < shares.size(); index++) {
    shares[index].first = shares[index - 1].first + shares[index - 1].count;
  }
  return shares;
}

}  // namespace ferry::dsm
