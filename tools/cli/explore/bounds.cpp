#include "tools/cli/explore/bounds.h"

#include <algorithm>

namespace ferry::tools::explore {
namespace {

// Counts differ a little from run to run, as threads spin and link in another order. The bound must hold in each.
constexpr double kLeeway = 0.997;

double hostSeconds(const Json& counts, const hwbridge::Profile& platform) {
  return counts["bytecodes"].get<double>() / platform.bytecodesPerSecond +
         counts["range_bytes"].get<double>() / platform.hostBytesPerSecond;
}

}  // namespace

double outerCallsOf(const Json& method) {
  double calls = 0;
  for (const Json& size : method["sizes"]) calls += size["calls"].get<double>();
  return calls;
}

Bound boundOf(const Json& profile, const Json& method, const hwbridge::Profile& platform) {
  double programSeconds = hostSeconds(profile, platform);
  double methodSeconds = std::min(hostSeconds(method, platform), programSeconds);
  auto data = [&](const char* key) { return method["data"].is_null() ? 0 : method["data"][key].get<double>(); };

  // The link and the FPGA's memory work side by side, and a wait for one read may pass behind the others.
  double linkSeconds = data("new_bytes") / platform.toFpgaBytesPerSecond;
  double allPaths = platform.fpgaBytesPerSecond + platform.toFpgaBytesPerSecond + platform.toHostBytesPerSecond;
  double chainSeconds = data("chained_reads") * std::min(platform.fpgaLatencySeconds, platform.linkLatencySeconds);
  double dataSeconds = std::max({linkSeconds, data("reached_bytes") / allPaths, chainSeconds});

  // Calls of a size at which the kernel loses stay in Java, as they do under `auto`.
  double keptSeconds = 0;
  double kernelSeconds = 0;
  for (const Json& size : method["sizes"]) {
    double share = size["bytecodes"].get<double>() / method["bytecodes"].get<double>();
    double offloaded = size["calls"].get<double>() * platform.dispatchSeconds + share * dataSeconds;
    if (offloaded < share * methodSeconds) {
      kernelSeconds += offloaded;
    } else {
      keptSeconds += share * methodSeconds;
    }
  }
  double restSeconds = programSeconds - methodSeconds + keptSeconds;
  // Another thread may run while this one waits for the kernel.
  bool overlaps = method["ran_off_main_thread"];
  double after = overlaps ? std::max(restSeconds, kernelSeconds) : restSeconds + kernelSeconds;
  double spare = (methodSeconds - linkSeconds) / outerCallsOf(method) - platform.dispatchSeconds;
  return {programSeconds, std::max(kLeeway * after, 1 / platform.clockHertz), platform.reconfigurationSeconds,
          std::max(spare * platform.clockHertz, 0.0)};
}

}  // namespace ferry::tools::explore
