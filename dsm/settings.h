// What the command line says about a cluster, and the way into the cluster's library. This header needs no library.
#pragma once

#include <optional>

#include "dsm/channels/config.h"
#include "dsm/launch/options.h"
#include "dsm/protocol/config.h"
#include "vm/support/events.h"

// Not included: the commands use this header, and their hidden visibility would hide runConfig() from the modules.
namespace ferry::vm {
struct RunConfig;
}

namespace ferry::dsm {

enum class ThreadPlacement : uint8_t { RoundRobin, LeastLoaded, Balanced };

struct Settings {
  LaunchOptions launch;
  Protocol protocol = Protocol::Adaptive;
  DirectoryKind directory = DirectoryKind::Home;
  bool followsPaper = false;
  ThreadPlacement placement = ThreadPlacement::RoundRobin;
  bool migrates = false;
  std::optional<uint64_t> migrationStressSeed;  // If set, threads move at random and not by load.
  channels::Config channels;
  vm::TraceSettings trace;
  bool gathersStatistics = false;
  std::string trafficFile;  // Empty for none.
};

// In the order of Protocol.
inline constexpr std::string_view kProtocolNames[] = {"lsi", "lsu", "esi", "esu", "adaptive"};

// Makes this process a node, and plugs it into `config`. Call it while there is no other thread.
// Throws a ClusterError. The job ends when the master calls vm::exitProcess.
extern "C" void ferryJoinCluster(const Settings& settings, vm::RunConfig& config);

}  // namespace ferry::dsm
