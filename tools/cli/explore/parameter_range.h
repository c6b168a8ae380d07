// The values that --sweep gives to one figure of a platform's profile.
#pragma once

#include "tools/cli/options/explore_settings.h"

namespace ferry::tools::explore {

struct ParameterRange {
  // "KEY=FROM..TO", "KEY=FROM..TO:POINTS" or "KEY=A,B,C". Throws a Failure.
  static ParameterRange parse(const std::string& text);

  // As --platform-set takes them.
  Words changesFor(double value) const;
  bool isRate() const;
  // Time is nearly linear in this: a delay, or the inverse of a rate. It is its own inverse.
  double cost(double value) const { return isRate() ? 1 / value : value; }

  std::string key;             // One of a profile's, or "link.mib_per_second" for both directions.
  std::vector<double> values;  // Ascending.
};

// The whole text, or a Failure that names the option.
double parseNumber(std::string_view text, std::string_view option);
// To three digits, so that a command line stays readable.
double rounded(double value);

}  // namespace ferry::tools::explore
