// `vm kernel new|import|build|list|synth`.
#pragma once

#include <string>
#include <vector>

namespace ferry::tools {

// `words` are those after `kernel`. Returns the exit code, or throws a Failure.
int runKernelCommand(const std::vector<std::string>& words);

}  // namespace ferry::tools
