// Finds the classes that a command names where `vm run` would, without starting a VM.
#pragma once

#include <functional>

#include "tools/cli/options/command_line.h"
#include "vm/classfile/class_file.h"

namespace ferry::tools {

// All those of a jar or a source, else the one class. Throws a Failure if there is none.
void forEachClassOf(const Target& target, const std::function<void(const vm::ClassFile&)>& visit);

}  // namespace ferry::tools
