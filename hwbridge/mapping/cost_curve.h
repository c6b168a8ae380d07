// What an implementation's calls have cost so far, by their size.
//
// Sizes fall into classes, eight to each doubling. For a class with no call yet the curve gives the least that one
// could cost, so an implementation is tried wherever it might win, and nowhere else.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>

namespace ferry::hwbridge {

class CostCurve {
 public:
  struct Estimate {
    double seconds;
    bool isMeasured;
  };

  static uint64_t classOf(uint64_t size) {
    int dropped = std::max(static_cast<int>(std::bit_width(size)) - kSignificantBits, 0);
    return size >> dropped << dropped;
  }

  void learn(uint64_t size, double seconds) {
    auto [sample, isFirst] = samples_.try_emplace(classOf(size), Sample{weightOf(size), seconds});
    if (isFirst) return;
    sample->second.size += kLearningRate * (weightOf(size) - sample->second.size);
    sample->second.seconds += kLearningRate * (seconds - sample->second.seconds);
  }

  // The bounds take cost never to fall with size, and to grow no faster than its square.
  Estimate estimate(uint64_t size, double leastSeconds) const {
    auto above = samples_.lower_bound(classOf(size));
    if (above != samples_.end()) {
      double ratio = weightOf(size) / above->second.size;
      if (above->first == classOf(size)) return {above->second.seconds * ratio, true};
      leastSeconds = std::max(leastSeconds, above->second.seconds * ratio * ratio);
    }
    if (above != samples_.begin()) leastSeconds = std::max(leastSeconds, std::prev(above)->second.seconds);
    return {leastSeconds, false};
  }

 private:
  static constexpr double kLearningRate = 0.25;
  static constexpr int kSignificantBits = 4;

  struct Sample {
    double size;
    double seconds;
  };

  static double weightOf(uint64_t size) { return static_cast<double>(std::max<uint64_t>(size, 1)); }

  std::map<uint64_t, Sample> samples_;
};

}  // namespace ferry::hwbridge
