// A class path as `java` reads it from -cp or CLASSPATH. Searching it at run time is the JDK's class loader's job.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ferry::tools {

using ClassPath = std::vector<std::string>;

// From `option`, else CLASSPATH, else the working directory. Each `dir/*` becomes the jars in dir, sorted.
ClassPath chooseClassPath(const std::optional<std::string>& option);

// The entries between the colons, empty ones included.
ClassPath splitPath(const std::string& text);
std::string join(const ClassPath& classPath);

// The dotted names of its classes, for finding what a user may have meant. A huge folder is listed only in part.
std::vector<std::string> listClasses(const ClassPath& classPath);

}  // namespace ferry::tools
