// A run that only generates a kernel, as `vm kernel generate` makes. The generator works on loaded classes, so it needs
// a VM, but the program's main method is never called.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ferry::vm {
struct RunConfig;
}

namespace ferry::hwbridge {

constexpr unsigned kMostGeneratedLanes = 64;
// How the notes among a run's statistics begin. `vm explore` reads them.
constexpr const char* kReportNote = "The kernel generated for ";
constexpr const char* kRefusalNote = "No kernel could be generated for ";

struct GenerationOrder {
  std::string method;  // As for --map.
  std::string platform;
  std::optional<unsigned> lanes;
  std::optional<double> shareOfDevice;
  std::optional<double> error;  // By default, that of the method's @Requires.
  std::function<std::vector<std::string>()> listClasses;
  // Gets the content of each file by its name. If it throws, the run fails with that message.
  std::function<void(const std::map<std::string, std::string>&)> write;
};

// Call before the runtime starts. Throws an InputError for whatever is wrong that needs no classes to tell.
void attachGenerator(GenerationOrder order, vm::RunConfig& config);

}  // namespace ferry::hwbridge
