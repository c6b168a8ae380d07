#include "hwbridge/manifest/input_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace ferry::hwbridge {
namespace {

constexpr size_t kMostChoicesListed = 16;

// Levenshtein's distance, blind to case.
size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (unsigned char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t at = 0; at < to.size(); ++at) {
      size_t replaced = diagonal + (std::tolower(letter) != std::tolower(static_cast<unsigned char>(to[at])));
      diagonal = std::exchange(row[at + 1], std::min({replaced, row[at] + 1, row[at + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view given, const std::vector<std::string>& known) {
  if (known.empty()) return "";
  const std::string& nearest =
      *std::ranges::min_element(known, {}, [&](const std::string& name) { return editDistance(given, name); });
  size_t distance = editDistance(given, nearest);
  bool isNear = distance < given.size() && distance <= std::max<size_t>(2, given.size() / 3);
  if (isNear || known.size() > kMostChoicesListed) return fmt::format("; did you mean `{}`?", nearest);
  return fmt::format("; choose from {}", fmt::join(known, ", "));
}

}  // namespace ferry::hwbridge
