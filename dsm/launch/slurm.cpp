// The ticket under an srun that offers no PMIx: a file that only the user can read, in the home directory that a Slurm
// cluster's hosts share. It is there only while the nodes connect.
#include <fcntl.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <thread>

#include "dsm/launch/launcher.h"
#include "dsm/transport/error.h"
#include "dsm/transport/number.h"
#include "vm/os/file_descriptor.h"

namespace ferry::dsm {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAdvice = "without a shared home directory, use srun --mpi=pmix";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw ClusterError("this looks like a step of Slurm, but {} is not set", name);
  return value;
}

unsigned numberIn(const char* name) {
  if (auto number = parseNumber(variable(name), 0, UINT32_MAX)) return *number;
  throw ClusterError("{} is not a number", name);
}

class SlurmStep final : public Launcher {
 public:
  explicit SlurmStep(std::chrono::milliseconds timeout) : timeout_(timeout) {
    rank = numberIn("SLURM_PROCID");
    size = numberIn("SLURM_STEP_NUM_TASKS");
    spansHosts = numberIn("SLURM_STEP_NUM_NODES") > 1;
  }

  ~SlurmStep() override {
    if (!published_.empty()) unlink(published_.c_str());
  }

  void publish(const std::string& text) override {
    fs::path path = ticketPath();
    fs::path draft = path.string() + ".new";
    std::error_code reportedByOpen;
    fs::create_directories(path.parent_path(), reportedByOpen);
    os::FileDescriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file.isOpen() || std::cmp_not_equal(write(file.get(), text.data(), text.size()), text.size()) ||
        fsync(file.get()) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
      throw ClusterError("cannot write {}: {}; {}", draft.string(), std::strerror(errno), kAdvice);
    }
    published_ = path;
  }

  std::string fetch() override {
    fs::path path = ticketPath();
    for (auto deadline = std::chrono::steady_clock::now() + 3 * timeout_;
         std::chrono::steady_clock::now() < deadline;) {
      // Opening the folder makes an NFS client forget that the file was missing.
      os::FileDescriptor folder(open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
      std::ifstream file(path);
      if (std::string text; std::getline(file, text)) return text;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    throw ClusterError("{} from node 0 did not appear; {}", path.string(), kAdvice);
  }

 private:
  // A job that is queued again keeps its numbers, but its srun has another port.
  static fs::path ticketPath() {
    return fs::path(variable("HOME")) / ".cache/ferry/jobs" /
           fmt::format("{}.{}.{}", numberIn("SLURM_JOB_ID"), numberIn("SLURM_STEP_ID"),
                       numberIn("SLURM_SRUN_COMM_PORT"));
  }

  std::chrono::milliseconds timeout_;
  fs::path published_;
};

}  // namespace

std::unique_ptr<Launcher> joinSlurmStep(std::chrono::milliseconds timeout) {
  return std::make_unique<SlurmStep>(timeout);
}

}  // namespace ferry::dsm
