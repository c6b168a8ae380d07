// Starts child processes and waits for them. For example:
//
//   ChildOptions options{.redirections = {Redirection::toFile(STDOUT_FILENO, "log")}};
//   bool hasSucceeded = ChildProcess::spawn({"yosys", "--version"}, options).wait() == 0;
//
// Invariant: no signal goes to an id that the system may have given to another process. An ended child keeps its id
// until it is reaped, and only wait() and kill() reap it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ferry::os {

// What one of the child's descriptors refers to.
struct Redirection {
  static Redirection copyOf(int target, int source);
  static Redirection fromFile(int target, const std::filesystem::path& file);
  // The file is created or emptied.
  static Redirection toFile(int target, const std::filesystem::path& file);

  int target;
  int source = -1;  // If there is none, the child opens `file` with `flags`.
  std::string file = {};
  int flags = 0;
};

struct ChildOptions {
  std::vector<Redirection> redirections = {};  // They are applied in order.
  // Otherwise those above the standard streams and the redirections' targets are closed. The JDK's files are not closed
  // on exec, and a copy of a pipe or a socket would keep it open.
  bool keepsOtherDescriptors = false;
  std::filesystem::path workingFolder = {};  // Empty for this process's.
  std::vector<std::string> variables = {};   // Each NAME=VALUE is added to the environment.
  // The terminal's Ctrl-C then passes it by, and sendSignal() and kill() also reach all that it has started.
  bool hasOwnProcessGroup = false;
  bool unblocksSignals = false;  // Otherwise it inherits the calling thread's signal mask.
  // The system kills it when the calling thread ends. This needs a fork, so the process must have no other thread.
  bool diesWithParent = false;
};

class ChildProcess {
 public:
  // A forked child exits with this if it cannot apply its options or run its program.
  static constexpr int kExitNotRun = 127;

  // The first word is the program, which is sought in $PATH unless it has a slash. Throws a std::system_error.
  static ChildProcess spawn(const std::vector<std::string>& command, const ChildOptions& options = {});
  // A copy of this process, which must have no other thread, runs `body` and exits with 0. What `body` throws
  // unwinds the copy's stack. Throws a std::system_error.
  static ChildProcess fork(const std::function<void()>& body, const ChildOptions& options = {});

  ChildProcess(ChildProcess&& other) noexcept;
  ~ChildProcess() { kill(); }

  pid_t id() const { return id_; }
  bool hasEnded();
  // As from waitpid. Empty until the end has been seen, and for good if SIGCHLD is ignored: a child then leaves none.
  std::optional<int> status() const { return status_; }
  // Returns the status.
  std::optional<int> wait();

  // The next two do nothing once the child is reaped.
  void sendSignal(int number);
  // Sends SIGKILL, and waits.
  void kill();

 private:
  ChildProcess(pid_t id, const ChildOptions& options) : id_(id), hasOwnProcessGroup_(options.hasOwnProcessGroup) {}

  pid_t id_;
  bool hasOwnProcessGroup_;
  bool isReaped_ = false;
  std::optional<int> status_;
};

}  // namespace ferry::os
