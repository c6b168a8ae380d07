// What `vm ctl` asks of a VM: a verb and its operands, as on that command line.
#pragma once

#include "hwbridge/manager/messages.h"

namespace ferry::hwbridge {

struct ControlRequest {
  enum class Verb : uint8_t { About, Show, Add, Remove, Select, Require };

  // The message has a word at least. Throws an InputError.
  static ControlRequest parse(const Message& message);

  Verb verb;
  // From Add on: "Class.method", and then one implementation, or for Require one setting or more.
  std::string method;
  std::vector<std::string> operands;
};

}  // namespace ferry::hwbridge
