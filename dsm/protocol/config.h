// The choices of one run. Every node has the same.
#pragma once

#include "dsm/protocol/ids.h"
#include "gc/base/address.h"

namespace ferry::dsm {

// Lazy or eager, single writer, invalidate or update.
enum class Protocol : uint8_t { Lsi, Lsu, Esi, Esu };

enum class DirectoryKind : uint8_t { Home, Master };

struct Config {
  NodeId nodes = 1;
  Protocol protocol = Protocol::Lsi;
  DirectoryKind directory = DirectoryKind::Home;
  bool chunksArrays = true;           // For the host, which cuts objects into units.
  size_t readAheadBytes = 64 * kKiB;  // Sent with the answer to one read fault.
  size_t updateBytes = kMiB;          // Sent with one message; further units are only invalidated.
  size_t noticeLimit = 64 * kKiB;     // With more notices than this, a node pushes them out so that it can drop them.
  unsigned localHandOffs = 4;         // How often a monitor may pass between local threads while another node waits.

  // Only tests turn these off, to show that the rules are needed.
  bool followsR4 = true;
  bool followsR7 = true;

  // As in Surdeanu's DISK.
  static Config paper(NodeId nodes, Protocol protocol) {
    return {.nodes = nodes,
            .protocol = protocol,
            .directory = DirectoryKind::Master,
            .chunksArrays = false,
            .readAheadBytes = 0};
  }

  bool isEager() const { return protocol == Protocol::Esi || protocol == Protocol::Esu; }
  bool updates() const { return protocol == Protocol::Lsu || protocol == Protocol::Esu; }
  NodeId directoryOf(UnitId unit) const { return directory == DirectoryKind::Master ? kMaster : unit.exporter(); }
};

}  // namespace ferry::dsm
