// Prepares the process's file descriptors, before anything is opened.
#pragma once

namespace ferry::tools {

// Keeps a file that is opened later from becoming standard input, output or error because the caller has closed that
// stream. Using the stream still fails.
void reserveStandardDescriptors();

// Raises the soft limit on open files to the hard one, as `java` does. Child processes inherit it.
void raiseOpenFileLimit();

}  // namespace ferry::tools
