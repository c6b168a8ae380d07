// Chooses the JDK whose class library and javac a command uses.
#pragma once

#include <string>

namespace ferry::tools {

// The home of a JDK 17, absolute and free of links: `requested` (from --jdk) unless it is empty, else JAVA_HOME if
// that is a 17, else the one that Ferry was built with.
std::string findJdk(const std::string& requested);

}  // namespace ferry::tools
