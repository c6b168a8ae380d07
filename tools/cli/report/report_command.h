// `vm report`: an exploration, a run's stats and trace, or charts, as one HTML file that works offline.
#pragma once

#include <string>
#include <vector>

namespace ferry::tools {

// `words` follow "report". Returns the exit code.
int runReportCommand(const std::vector<std::string>& words);

}  // namespace ferry::tools
