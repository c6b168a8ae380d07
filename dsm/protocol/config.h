// The choices of one run. Every node has the same.
#pragma once

#include "dsm/protocol/ids.h"
#include "gc/base/address.h"

namespace ferry::dsm {

// Lazy or eager, single writer, invalidate or update. The last is lazy, and chooses the rest for each unit.
enum class Protocol : uint8_t { Lsi, Lsu, Esi, Esu, Adaptive };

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

  // For the adaptive protocol.
  size_t updateBytesPerFault = 128 * kKiB;  // About what can be sent in the time of one fault.
  size_t mostReadAheadBytes = kMiB;         // To which read-ahead grows, while it is used up by groups.
  size_t chunksAhead = 256;                 // The most units that are asked for in one batch,
  size_t bytesAhead = kMiB;                 // and the most bytes.
  unsigned loneMerges = 3;                  // After this many in a row, a unit has one writer again.
  unsigned heartbeatsPerRelease = 8;        // So that a thread which polls an element sees another node's draft.

  // Only tests turn these off, to show that the rules are needed.
  bool followsR4 = true;
  bool followsR7 = true;
  bool followsR10 = true;
  bool followsR11 = true;

  // As in Surdeanu's DISK.
  static Config paper(NodeId nodes, Protocol protocol) {
    return {.nodes = nodes,
            .protocol = protocol,
            .directory = DirectoryKind::Master,
            .chunksArrays = false,
            .readAheadBytes = 0};
  }

  bool isEager() const { return protocol == Protocol::Esi || protocol == Protocol::Esu; }
  bool alwaysUpdates() const { return protocol == Protocol::Lsu || protocol == Protocol::Esu; }
  bool adapts() const { return protocol == Protocol::Adaptive; }
  // All that the adaptive protocol does beyond the paper's proposal: groups, prefetching, and deferring notices.
  bool movesInBulk() const { return adapts() && chunksArrays; }
  NodeId directoryOf(UnitId unit) const { return directory == DirectoryKind::Master ? kMaster : unit.exporter(); }
};

}  // namespace ferry::dsm
