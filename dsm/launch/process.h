// A worker, or the ssh that leads to some. It never outlives this object.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "vm/os/child_process.h"
#include "vm/os/file_descriptor.h"

namespace ferry::dsm {

struct Command {
  std::vector<std::string> words;
  std::string variable;  // NAME=VALUE to add to the environment, if any.
  // Its standard input has this, and ends only at closeInput or when the parent is gone.
  std::string input;
  // Of both its streams. The program's own output comes from node 0 alone.
  int output = STDERR_FILENO;
};

class Process {
 public:
  // The child starts behind a SignalShield, so that it is still there while node 0 runs the program's shutdown hooks.
  explicit Process(const Command& command);

  void closeInput() { input_ = os::FileDescriptor(); }
  void sendSignal(int number) { child_.sendSignal(number); }
  // As from waitpid, if it ends by the deadline.
  std::optional<int> statusBy(std::chrono::steady_clock::time_point deadline = {});

 private:
  os::ChildProcess start(const Command& command);

  os::FileDescriptor input_;  // start() sets it, so it comes first.
  os::ChildProcess child_;
};

// "exited with code 3" or "was killed by signal 9 (Killed)".
std::string describeStatus(int status);

}  // namespace ferry::dsm
