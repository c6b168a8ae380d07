#include "tools/cli/report/page.h"

#include <fmt/core.h>

namespace ferry::tools::report {
namespace {

std::string replaced(std::string_view text, char special, std::string_view escape) {
  std::string result;
  for (char letter : text) result += letter == special ? escape : std::string_view(&letter, 1);
  return result;
}

}  // namespace

// page.html has {{data}}, {{nonce}}, {{FILE}} for a file's content, and {{text:FILE}} for the same as plain text.
std::string makePage(const Path& shared, const Json& data) {
  std::string json = replaced(data.dump(-1, ' ', false, Json::error_handler_t::replace), '<', "\\u003c");
  // Only scripts with this mark run. It is the same for the same data, which cannot well contain its own hash.
  std::string nonce = fmt::format("{:016x}", std::hash<std::string>()(json));
  auto expand = [&](std::string_view name) {
    if (name == "data") return json;
    if (name == "nonce") return nonce;
    if (!name.starts_with("text:")) return readFile(shared / name);
    return replaced(replaced(readFile(shared / name.substr(name.find(':') + 1)), '&', "&amp;"), '<', "&lt;");
  };

  std::string frame = readFile(shared / "report/page.html");
  std::string page;
  std::string_view rest = frame;
  for (size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    size_t close = rest.find("}}", open);
    if (close == std::string_view::npos) break;
    page += rest.substr(0, open);
    page += expand(rest.substr(open + 2, close - open - 2));
    rest.remove_prefix(close + 2);
  }
  return page += rest;
}

}  // namespace ferry::tools::report
