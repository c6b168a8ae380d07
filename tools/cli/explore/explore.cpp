#include "tools/cli/explore/explore.h"

#include <csignal>

#include "tools/cli/explore/study.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools::explore {
namespace {

constexpr int kExitInterrupted = 128 + SIGINT;

void printFailures(const Exploration& exploration) {
  for (const Run& run : exploration.runs()) {
    if (!run.isGood())
      fmt::print("{}\n", printable(fmt::format("{}: {}, {}", run.label, run.statusName(), run.detail)));
  }
}

void printConclusion(const Exploration& exploration, const Study& study) {
  const Json& document = exploration.document();
  study.printTables();
  printFailures(exploration);
  for (const Json& note : document["notes"]) fmt::print("{}", paragraph(note));
  const Json& recommendation = document["recommendation"];
  fmt::print("\n{}", paragraph(recommendation["summary"]));
  if (std::string command = recommendation["command"]; !command.empty()) fmt::print("\n  {}\n", printable(command));
}

}  // namespace

int run(const ExploreCommand& command, const std::string& classPath) {
  const Settings& settings = command.settings;
  Exploration exploration(settings);
  std::unique_ptr<Study> study = settings.mode == Mode::Cluster ? studyCluster(exploration)
                                 : settings.mode == Mode::Mapping
                                     ? studyMapping(exploration)
                                     : studyCandidates(exploration, command.run.target, classPath);
  bool isComplete = true;
  try {
    study->measure();
  } catch (const Interrupted&) {
    isComplete = false;
    exploration.note(fmt::format("Interrupted, after {} finished runs.", exploration.runs().size()));
  }
  bool hasResult = exploration.hasGoodRun();
  if (hasResult) {
    study->conclude();
  } else {
    exploration.recommend("No run has ended well, so there is nothing to recommend.", "");
  }
  bool isSaved = exploration.finish(isComplete);
  if (isSaved) {
    fmt::print(stderr, "vm: the results are in {0}; `vm report {0}` draws them\n\n", shellWords({settings.folder}));
  } else {
    fmt::print(stderr, "vm: {} still holds the earlier exploration\n\n", settings.folder);
  }
  if (settings.format == Format::Table) {
    printConclusion(exploration, *study);
  } else if (settings.format == Format::Json) {
    fmt::print("{}", jsonText(exploration.document()));
  } else {
    fmt::print(
        "{}", settings.mode == Mode::Candidates ? methodsCsv(exploration.document()) : runsCsv(exploration.document()));
  }
  if (!isComplete) return kExitInterrupted;
  bool failsVerification =
      command.run.hardware.checking == hwbridge::Checking::Strict && exploration.findMismatch() != nullptr;
  return hasResult && !failsVerification ? 0 : kExitCannotStart;
}

}  // namespace ferry::tools::explore
