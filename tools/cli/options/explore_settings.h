// What the command line says about an exploration.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ferry::tools::explore {

using Words = std::vector<std::string>;

enum class Mode : uint8_t { Candidates, Mapping, Cluster };
enum class Format : uint8_t { Table, Json, Csv };

struct Settings {
  Mode mode = Mode::Candidates;
  Words program;  // The options that every run gets, the program, and its arguments.
  std::string folder = "exploration";
  Format format = Format::Table;
  std::string inputFile;
  double limitSeconds = 600;
  bool comparesOutputs = true;
  bool generates = true;
  double generationSeconds = 120;  // For all the runs on generated kernels.

  Words platforms;
  bool namesPlatforms = false;  // Or else the first is the default platform.
  Words platformChanges;
  Words mappings;
  Words placements;
  Words preferences;
  Words sweeps;

  std::vector<unsigned> nodes;
  Words protocols;
  Words links;
  unsigned repeats = 1;
  bool usesHosts = false;
};

}  // namespace ferry::tools::explore
