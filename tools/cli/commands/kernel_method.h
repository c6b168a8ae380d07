// Finds the method that `vm kernel` is to write a kernel for.
#pragma once

#include <string>

#include "hwbridge/manifest/java_method.h"
#include "tools/cli/options/command_line.h"

namespace ferry::tools {

// With the name of the class of `Class.method`, or of its source, if it names no file.
Target programOfMethod(const std::string& method, Target program);

// `text` is a signature as in Java, or `Class.method` with a descriptor if it has overloads. The class is sought in
// `program` if that names a file, else in Class.java, else as `vm disasm` would. Throws a Failure or an InputError.
hwbridge::JavaMethod findJavaMethod(const std::string& text, Target program);

}  // namespace ferry::tools
