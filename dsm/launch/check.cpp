#include "dsm/launch/check.h"

#include <sys/mman.h>

#include <cstdlib>
#include <sstream>

#include "dsm/launch/commands.h"
#include "dsm/launch/ticket.h"
#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

constexpr std::string_view kAnswerMark = "ferry-build";

// Login scripts may print anything around the answer.
struct Answer {
  std::optional<Build> build;
  std::string lastLine;
};

Answer readAnswer(const os::FileDescriptor& file) {
  std::string text(lseek(file.get(), 0, SEEK_END), '\0');
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), 0), 0));
  Answer answer;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(" \r") + 1);
    if (!line.empty()) answer.lastLine = line;
    std::string mark;
    std::string ferry;
    std::string jdk;
    std::istringstream(line) >> mark >> ferry >> jdk;
    if (mark == kAnswerMark)
      answer.build = {parseDigest(ferry).value_or(Digest()), parseDigest(jdk).value_or(Digest())};
  }
  return answer;
}

class Probe {
 public:
  Probe(const LaunchOptions& options, const HostEntry& host) : options_(options), process_(commandFor(host)) {
    process_.closeInput();
  }

  std::optional<std::string> problemBy(std::chrono::steady_clock::time_point deadline, const Build& wanted) {
    std::optional<int> status = process_.statusBy(deadline);
    if (!status) return "unreachable (no answer)";
    Answer answer = readAnswer(output_);
    if (answer.build) return std::optional<std::string>(answer.build->differenceFrom(wanted));
    std::string problem = diagnoseSsh(*status, options_).value_or("no working vm at " + remoteVmOf(options_));
    return fmt::format("{} ({})", problem, answer.lastLine.empty() ? describeStatus(*status) : answer.lastLine);
  }

 private:
  Command commandFor(const HostEntry& host) const {
    Command command = remoteCommand(options_, Part::Probe, host);
    command.output = output_.get();
    return command;
  }

  const LaunchOptions& options_;
  os::FileDescriptor output_{memfd_create("probe", MFD_CLOEXEC)};
  Process process_;
};

}  // namespace

bool checkHosts(const LaunchOptions& options, const std::vector<HostEntry>& hosts, const Build& build) {
  std::vector<std::optional<Probe>> probes(hosts.size());
  for (size_t index = 0; index < hosts.size(); index++) {
    if (hosts[index].needsSsh()) probes[index].emplace(options, hosts[index]);
  }
  auto deadline = std::chrono::steady_clock::now() + 3 * options.timeout;
  bool areAllFit = true;
  for (size_t index = 0; index < hosts.size(); index++) {
    std::optional<std::string> problem = probes[index] ? probes[index]->problemBy(deadline, build) : std::nullopt;
    fmt::print(stderr, "{}: {}\n", hosts[index].name, problem.value_or("ok"));
    areAllFit &= !problem;
  }
  return areAllFit;
}

void actAsProbe(const Build& build) {
  fmt::print("\n{} {} {}\n", kAnswerMark, hexOf(build.ferry), hexOf(build.jdk));
  std::exit(0);
}

}  // namespace ferry::dsm
