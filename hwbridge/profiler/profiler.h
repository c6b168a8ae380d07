// --profile-file: where a program's time goes, method by method, and what each would ask of a kernel. It is all in
// counts, so one run serves every platform. docs/explore.md describes the file.
#pragma once

#include <string>

#include "vm/config/run_config.h"
#include "vm/runtime/options.h"

namespace ferry::hwbridge {

// Call before the runtime starts. Throws an InputError if the file cannot be written.
void attachProfiler(const std::string& file, vm::Options& options, vm::RunConfig& config);

}  // namespace ferry::hwbridge
