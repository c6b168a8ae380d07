#include "vm/os/child_process.h"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>
#include <system_error>

#include "vm/os/file_descriptor.h"

namespace ferry::os {
namespace {

// Without O_CLOEXEC, as the JDK makes them.
struct Pipe {
  Pipe() {
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    reading = FileDescriptor(ends[0]);
    writing = FileDescriptor(ends[1]);
  }

  // Returns once no process has the writing end any more.
  std::string readToEnd() {
    writing = FileDescriptor();
    std::string text;
    for (char letter = 0; read(reading.get(), &letter, 1) == 1;) text += letter;
    return text;
  }

  FileDescriptor reading;
  FileDescriptor writing;
};

ChildProcess shell(const std::string& script, const ChildOptions& options = {}) {
  return ChildProcess::spawn({"sh", "-c", script}, options);
}

std::string outputOf(const std::vector<std::string>& command, ChildOptions options) {
  Pipe output;
  options.redirections.push_back(Redirection::copyOf(STDOUT_FILENO, output.writing.get()));
  ChildProcess child = ChildProcess::spawn(command, options);
  return output.readToEnd();
}

void awaitEnd(ChildProcess& child) {
  while (!child.hasEnded()) usleep(1000);
}

TEST_CASE("each option holds, whether the child is spawned or forked") {
  ChildOptions options;
  SUBCASE("spawned") {}
  SUBCASE("forked") { options.diesWithParent = true; }

  options.workingFolder = "/dev";
  options.variables = {"FERRY_TEST_WORD=sail"};
  options.redirections = {Redirection::fromFile(STDIN_FILENO, "/dev/zero")};
  CHECK(outputOf({"sh", "-c", "pwd -P; echo $FERRY_TEST_WORD; readlink fd/0"}, options) == "/dev\nsail\n/dev/zero\n");

  FileDescriptor inherited(open("/dev/null", O_RDONLY));
  std::vector<std::string> showInherited = {"readlink", "/proc/self/fd/" + std::to_string(inherited.get())};
  CHECK(outputOf(showInherited, options).empty());
  options.keepsOtherDescriptors = true;
  CHECK(outputOf(showInherited, options) == "/dev/null\n");

  sigset_t hangUp;
  sigset_t before;
  sigemptyset(&hangUp);
  sigaddset(&hangUp, SIGHUP);
  sigprocmask(SIG_SETMASK, &hangUp, &before);
  std::vector<std::string> showMask = {"grep", "SigBlk", "/proc/self/status"};
  CHECK(outputOf(showMask, options) == "SigBlk:\t0000000000000001\n");
  options.unblocksSignals = true;
  CHECK(outputOf(showMask, options) == "SigBlk:\t0000000000000000\n");
  sigprocmask(SIG_SETMASK, &before, nullptr);

  ChildProcess member = shell("true", options);
  CHECK(getpgid(member.id()) == getpgrp());
  options.hasOwnProcessGroup = true;
  ChildProcess leader = shell("true", options);
  CHECK(getpgid(leader.id()) == leader.id());
}

TEST_CASE("the status is the same before and after the child is reaped") {
  for (auto [script, status] : {std::pair("exit 3", W_EXITCODE(3, 0)), {"kill -KILL $$", W_EXITCODE(0, SIGKILL)}}) {
    ChildProcess child = shell(script);
    awaitEnd(child);
    CHECK(child.status() == status);
    CHECK(child.wait() == status);
  }
}

TEST_CASE("a child does not outlive its object") {
  pid_t id = ChildProcess::spawn({"sleep", "60"}).id();
  CHECK(getpgid(id) == -1);
}

TEST_CASE("a missing program is an error") {
  CHECK_THROWS_AS(ChildProcess::spawn({"/no/such/program"}), std::system_error);
  CHECK(ChildProcess::spawn({"/no/such/program"}, {.diesWithParent = true}).wait() ==
        W_EXITCODE(ChildProcess::kExitNotRun, 0));
}

TEST_CASE("a kill reaches what the child has started, even after the child's own end") {
  Pipe output;
  ChildProcess child =
      shell("(sleep 60; echo survived) &",
            {.redirections = {Redirection::copyOf(STDOUT_FILENO, output.writing.get())}, .hasOwnProcessGroup = true});
  awaitEnd(child);
  child.kill();
  CHECK(output.readToEnd().empty());
}

TEST_CASE("a child can die with its parent") {
  Pipe output;
  auto startChildAndExit = [&] {
    Pipe started;
    ChildProcess child = shell("echo >&2; exec 2>&-; sleep 60 >&-; echo survived",
                               {.redirections = {Redirection::copyOf(STDOUT_FILENO, output.writing.get()),
                                                 Redirection::copyOf(STDERR_FILENO, started.writing.get())},
                                .diesWithParent = true});
    _exit(started.readToEnd() == "\n" ? 0 : 1);
  };
  ChildProcess parent =
      ChildProcess::fork(startChildAndExit, {.keepsOtherDescriptors = true, .hasOwnProcessGroup = true});
  CHECK(output.readToEnd().empty());
  awaitEnd(parent);
  CHECK(parent.status() == 0);
}

TEST_CASE("where SIGCHLD is ignored, a child ends without a status") {
  std::signal(SIGCHLD, SIG_IGN);
  ChildProcess child = shell("exit 0");
  awaitEnd(child);
  CHECK_FALSE(child.wait().has_value());
  std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace
}  // namespace ferry::os
