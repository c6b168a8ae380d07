// The three questions that an exploration can ask. Making a study checks its settings, so nothing runs if one is wrong.
#pragma once

#include <memory>

#include "tools/cli/explore/exploration.h"
#include "tools/cli/options/command_line.h"

namespace ferry::tools::explore {

class Study {
 public:
  virtual ~Study() = default;

  // Makes the runs. An interruption may end it after any of them.
  virtual void measure() = 0;
  // Fills in the document from the runs that there are. At least one is good.
  virtual void conclude() = 0;
  virtual void printTables() const = 0;
};

// Which method deserves a kernel?
std::unique_ptr<Study> studyCandidates(Exploration& exploration, const Target& target, const std::string& classPath);
// Where should a mapped method run, and where should its data be?
std::unique_ptr<Study> studyMapping(Exploration& exploration);
// How many nodes, and which protocol?
std::unique_ptr<Study> studyCluster(Exploration& exploration);

}  // namespace ferry::tools::explore
