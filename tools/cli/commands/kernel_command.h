// `vm kernel generate|new|import|build|list|synth`.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hwbridge/mapping/generation_run.h"
#include "tools/cli/options/command_line.h"

namespace ferry::tools {

// Boots a VM on the program's classes for the order, and ends the process.
using GeneratorLauncher = std::function<int(const Target& program, hwbridge::GenerationOrder order)>;

// `words` are those after `kernel`. Returns the exit code, or throws a Failure.
int runKernelCommand(const std::vector<std::string>& words, const GeneratorLauncher& launchGenerator);

}  // namespace ferry::tools
