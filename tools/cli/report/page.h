// Puts the page's files, the chart library and the data together as one HTML document.
//
// Invariant: the data reaches the document only as JSON without a `<`, so no name from a program can become markup.
#pragma once

#include <string>

#include "tools/cli/report/json_stream.h"
#include "tools/cli/support/files.h"

namespace ferry::tools::report {

// `shared` is the installation's share/ferry.
std::string makePage(const Path& shared, const Json& data);

}  // namespace ferry::tools::report
