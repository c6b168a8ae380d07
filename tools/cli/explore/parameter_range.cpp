#include "tools/cli/explore/parameter_range.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <sstream>

#include "tools/cli/support/failure.h"

namespace ferry::tools::explore {
namespace {

constexpr double kUsualPoints = 5;
constexpr size_t kMostPoints = 100;
constexpr std::string_view kBothDirections = "link.mib_per_second";

// In equal ratios, unless it starts at zero.
std::vector<double> spread(std::string_view text, const std::string& option) {
  size_t dots = text.find("..");
  size_t colon = text.find(':', dots);
  double from = parseNumber(text.substr(0, dots), option);
  double to = parseNumber(text.substr(0, colon).substr(dots + 2), option);
  double points = colon == std::string_view::npos ? kUsualPoints : parseNumber(text.substr(colon + 1), option);
  if (points < 2 || points > kMostPoints || points != std::floor(points)) {
    failUsage("{}: the number of points must be whole, and from 2 to {}", option, kMostPoints);
  }
  std::vector<double> values{from, to};
  for (int point = 1; point + 1 < points; point++) {
    double share = point / (points - 1);
    values.push_back(rounded(from > 0 && to > 0 ? from * std::pow(to / from, share) : std::lerp(from, to, share)));
  }
  return values;
}

}  // namespace

double parseNumber(std::string_view text, std::string_view option) {
  double value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value) || value < 0) {
    failUsage("{}: `{}` is no number from 0 up; leave out any unit", option, text);
  }
  // Then their ratios are finite too.
  if (value > 1e100 || (value > 0 && value < 1e-100)) failUsage("{}: `{}` is too large or too small", option, text);
  return value;
}

double rounded(double value) { return std::stod(fmt::format("{:.2e}", value)); }

ParameterRange ParameterRange::parse(const std::string& text) {
  static const std::map<std::string, std::string_view> kShortNames = {
      {"latency", "link.latency_us"}, {"bandwidth", kBothDirections}, {"clock", "fpga.clock_mhz"}};
  std::string option = "--sweep " + text;
  size_t equals = text.find('=');
  if (equals == std::string::npos) failUsage("{}: give a key and its values, as in link.latency_us=1..20", option);
  ParameterRange range{text.substr(0, equals), {}};
  if (kShortNames.contains(range.key)) range.key = kShortNames.at(range.key);
  std::istringstream parts(text.substr(equals + 1));
  for (std::string part; std::getline(parts, part, ',');) {
    if (part.find("..") == std::string::npos) {
      range.values.push_back(parseNumber(part, option));
    } else {
      std::ranges::copy(spread(part, option), std::back_inserter(range.values));
    }
  }
  if (range.key == "fpga.slots")
    std::ranges::transform(range.values, range.values.begin(), [](double slots) { return std::round(slots); });
  std::ranges::sort(range.values);
  range.values.erase(std::unique(range.values.begin(), range.values.end()), range.values.end());
  if (range.values.size() < 2 || range.values.size() > kMostPoints) {
    failUsage("{}: a sweep takes from 2 to {} values, as in 1..20 or 1,5,20", option, kMostPoints);
  }
  return range;
}

Words ParameterRange::changesFor(double value) const {
  if (key != kBothDirections) return {fmt::format("{}={}", key, value)};
  return {fmt::format("link.to_fpga_mib_per_second={}", value), fmt::format("link.to_host_mib_per_second={}", value)};
}

bool ParameterRange::isRate() const { return key.ends_with("_per_second") || key.ends_with("_mhz"); }

}  // namespace ferry::tools::explore
