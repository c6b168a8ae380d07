// The most that a kernel for one method could gain: that of a kernel which computes in no time. It must still be
// started, fetch what the call reaches from the fastest memory, and get new data across the link.
#pragma once

#include "hwbridge/manifest/profile.h"
#include "tools/cli/explore/text.h"

namespace ferry::tools::explore {

// In modelled time, for the whole program.
struct Bound {
  double secondsBefore;
  double secondsAfter;
  double reconfigurationSeconds;
  double cyclesToBeat;  // For the mean call; zero if no kernel can win.

  double speedUp(double addedSeconds = 0) const {
    return (secondsBefore + addedSeconds) / (secondsAfter + addedSeconds);
  }
  double speedUpWithReconfiguration() const { return secondsBefore / (secondsAfter + reconfigurationSeconds); }
};

// `profile` is what --profile-file wrote, and `method` one of its methods.
Bound boundOf(const Json& profile, const Json& method, const hwbridge::Profile& platform);
// Those that are not inside another call of the same method.
double outerCallsOf(const Json& method);

}  // namespace ferry::tools::explore
