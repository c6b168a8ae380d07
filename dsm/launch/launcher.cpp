#include "dsm/launch/launcher.h"

#include <cstdlib>

#include "dsm/transport/error.h"

namespace ferry::dsm {

std::unique_ptr<Launcher> Launcher::find(std::chrono::milliseconds timeout) {
  auto isSet = [](const char* name) { return std::getenv(name) != nullptr; };
  if (isSet("PMIX_RANK")) return connectToPmix();
  // A batch script has SLURM_PROCID too, but is not a step.
  if (isSet("SLURM_STEP_NUM_TASKS")) return joinSlurmStep(timeout);
  if (isSet("PMI_RANK") || isSet("OMPI_COMM_WORLD_RANK")) {
    throw ClusterError("this launcher does not offer PMIx; use Open MPI's mpirun, srun, or -n with --hosts");
  }
  return nullptr;
}

}  // namespace ferry::dsm
