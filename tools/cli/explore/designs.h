// Generates kernels for the best candidates, and finds what they really gain.
//
// A design's C model gives its cycles, since simulating a whole run could take hours. Only the chosen design's RTL is
// built, and verified on the calls that fit in a few seconds. All these runs share one allowance of time.
#pragma once

#include <chrono>

#include "tools/cli/explore/exploration.h"
#include "tools/cli/explore/method.h"

namespace ferry::tools::explore {

struct Design {
  bool isBuilt() const { return lanes != 0; }
  bool pays() const { return isBuilt() && !isWrong && gain.speedUp() >= kLeastCandidateGain; }

  std::string method;
  const Run* run = nullptr;
  std::string refusal;
  unsigned lanes = 0;       // Zero if the method was refused, or the run failed.
  unsigned askedLanes = 0;  // Zero for the generator's default.
  double deviceShare = 0;
  std::string report;
  Gain gain{};
  bool isExtrapolated = false;  // From the calls that the model had time for.
  double verifiedCalls = 0;     // On its RTL.
  bool isWrong = false;
};

class Designs {
 public:
  // `platform` is an index into those of the settings.
  Designs(Exploration& exploration, size_t platform) : exploration_(exploration), platform_(platform) {}

  // The most promising method comes first. Throws Interrupted.
  void measure(const std::vector<const Method*>& methods);

  // The smallest of the fastest, or else the one that failed. Null if the method was not tried.
  const Design* bestFor(const std::string& method) const;
  // Null if none is faster than Java.
  const Design* winner() const;

  // A few sentences on what came of it.
  std::string describe(const Design& design) const;
  std::string commandFor(const Design& design) const;
  Json toJson() const;
  void print() const;

 private:
  double secondsLeft() const;
  bool hasTimeToRepeat(const Design& design) const;
  Words optionsFor(const Design& design, std::string_view words) const;
  const Run& run(const Design& design, const std::string& what, std::string_view words, Words instruments);
  const Design& estimate(const Method& method, unsigned lanes);
  void sweepLanes(const Method& method);
  void verify(Design& design);

  Exploration& exploration_;
  const size_t platform_;
  const std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::deque<Design> designs_;
};

}  // namespace ferry::tools::explore
