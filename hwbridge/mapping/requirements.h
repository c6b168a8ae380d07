// What a program needs of a method, whichever implementation runs it. docs/mapping.md describes the sources.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hwbridge/manifest/input_error.h"
#include "vm/objects/method.h"

namespace ferry::hwbridge {

struct Requirements {
  std::optional<double> error;  // As in Capabilities.
  std::optional<double> latencyMicros;
  std::optional<double> mibPerSecond;  // Of the array arguments.

  // From @Requires.
  static Requirements annotatedOn(const vm::Method& method);

  // "error=1e-6"; "error=none" drops that requirement. Throws an InputError.
  void change(std::string_view setting);
  bool empty() const { return !error && !latencyMicros && !mibPerSecond; }
  // Infinite if any time will do.
  double mostSeconds(uint64_t bytes) const;
  std::string text() const;
};

// One entry of the file that --requirements names.
struct Guidance {
  // Throws an InputError.
  static std::vector<Guidance> read(const std::string& file);

  Place place;
  std::string method;
  std::vector<std::string> settings;  // As for Requirements::change.
  std::optional<std::string> implementation;
};

}  // namespace ferry::hwbridge
