// A child process, which never outlives this object.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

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
  Process(Process&& other) noexcept;
  ~Process();

  void closeInput() { input_ = os::FileDescriptor(); }
  void sendSignal(int number) const;
  // As from waitpid, if it ends by the deadline.
  std::optional<int> statusBy(std::chrono::steady_clock::time_point deadline = {});

 private:
  pid_t id_ = 0;
  os::FileDescriptor input_;
  std::optional<int> status_;
};

// "exited with code 3" or "was killed by signal 9 (Killed)".
std::string describeStatus(int status);

}  // namespace ferry::dsm
