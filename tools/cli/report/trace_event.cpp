#include "tools/cli/report/trace_event.h"

#include <fmt/core.h>

#include <cmath>

namespace ferry::tools::report {
namespace {

constexpr size_t kLongestTextBytes = 160;
constexpr double kLargestNumber = 1e15;  // 31 years in microseconds, and exact in a double.

std::optional<double> numberIn(const Json& object, std::string_view key) {
  auto found = object.find(key);
  if (found == object.end() || !found->is_number()) return std::nullopt;
  double number = found->get<double>();
  return number >= 0 && number <= kLargestNumber ? std::optional(number) : std::nullopt;
}

std::optional<int> nodeIn(const Json& object, std::string_view key) {
  std::optional<double> number = numberIn(object, key);
  return number && *number < kMostNodes ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

std::string_view textIn(const Json& object, std::string_view key) {
  auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get_ref<const std::string&>() : std::string_view();
}

std::string shortened(std::string_view text) {
  if (text.size() <= kLongestTextBytes) return std::string(text);
  size_t end = kLongestTextBytes;
  while ((text[end] & 0xc0) == 0x80) end--;  // Not within a character.
  return std::string(text.substr(0, end)) + "…";
}

}  // namespace

std::optional<TraceEvent> TraceEvent::of(const Json& record) {
  static const Json kNoFields = Json::object();
  std::optional<double> start = numberIn(record, "ts");
  std::optional<int> node = nodeIn(record, "pid");
  std::string_view name = textIn(record, "name");
  std::string_view topic = textIn(record, "cat");
  if (!start || !node || name.empty() || topic.empty()) return std::nullopt;
  auto fields = record.find("args");
  return TraceEvent{name,
                    topic,
                    *node,
                    *start,
                    numberIn(record, "dur").value_or(0),
                    fields != record.end() && fields->is_object() ? &*fields : &kNoFields};
}

double TraceEvent::number(std::string_view key) const { return numberIn(*fields, key).value_or(0); }

std::string TraceEvent::text(std::string_view key) const { return shortened(textIn(*fields, key)); }

std::optional<int> TraceEvent::peer(std::string_view key) const { return nodeIn(*fields, key); }

std::string TraceEvent::describe() const {
  std::string line(name);
  if (has("class")) line += " " + text("class");
  for (const auto& [key, value] : fields->items()) {
    if (key == "class") continue;
    if (value.is_string()) line += fmt::format(" {}={}", key, text(key));
    if (value.is_number()) line += fmt::format(" {}={}", key, roundedMicros(value.get<double>()));
  }
  return shortened(line);
}

double roundedMicros(double micros) { return std::round(micros * 1000) / 1000; }

}  // namespace ferry::tools::report
