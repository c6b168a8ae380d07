#include "tools/cli/commands/disassemble.h"

#include <cstdio>
#include <utility>

#include "tools/cli/program/target_classes.h"
#include "vm/bytecode/disassembler.h"

namespace ferry::tools {

void disassemble(const Target& target) {
  const char* separator = "";
  forEachClassOf(target, [&](const vm::ClassFile& classFile) {
    std::string text = std::exchange(separator, "\n") + vm::disassemble(classFile);
    std::fwrite(text.data(), 1, text.size(), stdout);
  });
}

}  // namespace ferry::tools
