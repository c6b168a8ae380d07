#include "dsm/launch/cores.h"

#include <sched.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <set>

#include "dsm/transport/error.h"

namespace ferry::dsm {

std::vector<unsigned> allowedCores() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0)
    throw ClusterError("cannot list the cores: {}", std::strerror(errno));
  std::vector<unsigned> cores;
  for (unsigned core = 0; core < CPU_SETSIZE; core++) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

void pinTo(const std::vector<unsigned>& cores) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (unsigned core : cores) CPU_SET(core, &set);
  if (sched_setaffinity(0, sizeof set, &set) != 0) throw ClusterError("--pin failed: {}", std::strerror(errno));
}

void divideCores(std::vector<Member>& members) {
  std::map<std::pair<std::string, std::vector<unsigned>>, std::vector<Member*>> groups;
  for (Member& member : members) groups[{member.host, member.cores}].push_back(&member);
  for (const auto& [place, group] : groups) {
    const std::vector<unsigned>& cores = place.second;
    size_t parts = std::min(group.size(), cores.size());
    auto startOf = [&](size_t part) { return cores.begin() + part * cores.size() / parts; };
    for (size_t index = 0; index < group.size(); index++) {
      group[index]->cores.assign(startOf(index % parts), startOf(index % parts + 1));
    }
  }
}

size_t countCores(const std::vector<Member>& members) {
  std::set<std::pair<std::string, unsigned>> cores;
  for (const Member& member : members) {
    for (unsigned core : member.cores) cores.emplace(member.host, core);
  }
  return cores.size();
}

}  // namespace ferry::dsm
