// Open MPI's host files, and how a job's nodes are spread over their hosts.
//
//     # One host on a line. A host without `slots` has one for each line that names it.
//     alpha slots=4
//     ada@beta slots=2 max_slots=2 port=2222
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dsm/protocol/ids.h"
#include "dsm/transport/network.h"

namespace ferry::dsm {

struct HostEntry {
  std::string name;
  std::string user;
  unsigned port = 0;  // Of ssh.
  unsigned slots = 1;
  unsigned maxSlots = UINT16_MAX;

  // A port may lead to another machine, even from this one's address.
  bool needsSsh() const { return port != 0 || !isThisHost(name); }
};

// `source` names the text in messages.
std::vector<HostEntry> parseHostFile(std::string_view text, const std::string& source);
std::vector<HostEntry> readHostFile(const std::string& path);

struct Share {
  HostEntry host;
  NodeId first = 0;
  NodeId count = 0;
};

// The first share is this host's, and holds node 0 even if the host is not listed. The other nodes fill the slots in
// order, and then go round the hosts up to their max_slots. With no number of nodes, every slot gets one.
std::vector<Share> shareOut(const std::vector<HostEntry>& hosts, unsigned nodes);

}  // namespace ferry::dsm
