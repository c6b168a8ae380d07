// `vm ctl` and `vm manager`. The words are those after the command's name. Each returns the exit code, or throws.
#pragma once

#include <string>
#include <vector>

namespace ferry::tools {

int runCtlCommand(const std::vector<std::string>& words);
int runManagerCommand(const std::vector<std::string>& words);

}  // namespace ferry::tools
