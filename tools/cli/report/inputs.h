// The files that a report is made from. Each is known by its content, whatever its name.
#pragma once

#include <vector>

#include "tools/cli/report/json_stream.h"
#include "tools/cli/support/files.h"

namespace ferry::tools::report {

struct Inputs {
  Json data;                // The page's `Report` type names the parts.
  std::vector<Path> files;  // All that were read.
  std::vector<std::string> warnings;
};

// `shapes` is shapes.json. Throws a Failure that names the file and the cause.
Inputs readInputs(const std::vector<std::string>& operands, const Json& shapes);

}  // namespace ferry::tools::report
