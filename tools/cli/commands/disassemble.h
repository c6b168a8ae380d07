// `vm disasm`: finds classes where `vm run` would, without starting a VM, and lists them on stdout.
#pragma once

#include "tools/cli/options/command_line.h"

namespace ferry::tools {

void disassemble(const Target& target);

}  // namespace ferry::tools
