// Runs this executable as a child, with a time limit.
#pragma once

#include "tools/cli/options/explore_settings.h"
#include "tools/cli/support/files.h"

namespace ferry::tools::explore {

// The user has pressed Ctrl-C, or has asked for the end in another way. The child is gone.
struct Interrupted {};

struct Streams {
  Path input;
  Path output;
  Path errors;
};

struct Ending {
  bool hasTimedOut = false;
  int status = 0;  // As waitpid gives it.
  double seconds = 0;
};

// From the first call on, SIGINT, SIGTERM and SIGHUP are held back, and show only as an Interrupted from here.
Ending runChild(const Words& arguments, const Streams& streams, double limitSeconds);

}  // namespace ferry::tools::explore
