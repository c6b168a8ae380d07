#include "hwbridge/manager/control_request.h"

#include <algorithm>

#include "hwbridge/manifest/input_error.h"

namespace ferry::hwbridge {

ControlRequest ControlRequest::parse(const Message& message) {
  constexpr std::string_view kVerbs[] = {"about", "show", "add", "remove", "select", "require"};
  auto verb = static_cast<Verb>(std::ranges::find(kVerbs, message[0]) - kVerbs);
  size_t count = message.size() - 1;
  bool fits = verb < Verb::Add ? count == 0 : verb < Verb::Require ? count == 2 : verb == Verb::Require && count >= 2;
  if (!fits) refuse("malformed message: a VM knows no `{}` with {} operands", message[0], count);
  // The words become names of classes and files, which would end there.
  if (std::ranges::any_of(message, [](const std::string& word) { return word.find('\0') != std::string::npos; })) {
    refuse("malformed message: it has a zero byte");
  }
  if (count == 0) return {verb, {}, {}};
  return {verb, message[1], {message.begin() + 2, message.end()}};
}

}  // namespace ferry::hwbridge
