// One event of a --trace-file. A field that is missing, or of another type, reads as zero or as empty.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tools/cli/report/json_stream.h"

namespace ferry::tools::report {

constexpr int kMostNodes = 256;

struct TraceEvent {
  // Empty unless the record has a name, a topic, a time and a node. The event borrows from it.
  static std::optional<TraceEvent> of(const Json& record);

  bool has(std::string_view key) const { return fields->contains(key); }
  double number(std::string_view key) const;
  // Cut to a length that a page can show.
  std::string text(std::string_view key) const;
  std::optional<int> peer(std::string_view key) const;
  // The name and the fields, as in a trace line.
  std::string describe() const;

  std::string_view name;
  std::string_view topic;
  int node = 0;
  double startMicros = 0;
  double durationMicros = 0;
  const Json* fields = nullptr;
};

// Traces count in nanoseconds, so further digits would only make the page longer.
double roundedMicros(double micros);

}  // namespace ferry::tools::report
