// mpirun or srun, which has started every node already. All that is left is to hand round node 0's ticket.
#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace ferry::dsm {

class Launcher {
 public:
  // Null unless a launcher has started this process.
  static std::unique_ptr<Launcher> find(std::chrono::milliseconds timeout);

  virtual ~Launcher() = default;

  // Node 0 calls the one, and all others the other. Only the job's own user can read the text.
  virtual void publish(const std::string& text) = 0;
  virtual std::string fetch() = 0;

  unsigned rank = 0;
  unsigned size = 0;
  bool spansHosts = false;
};

std::unique_ptr<Launcher> connectToPmix();
std::unique_ptr<Launcher> joinSlurmStep(std::chrono::milliseconds timeout);

}  // namespace ferry::dsm
