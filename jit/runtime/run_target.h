// The one place where the modes of the run become a Target.
#pragma once

#include "jit/ir/target.h"
#include "vm/code/compile_broker.h"

namespace ferry::jit {

// For code that this VM will run itself.
Target targetOfRun(const vm::CompileRequest& request);

}  // namespace ferry::jit
