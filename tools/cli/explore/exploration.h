// The runs of one exploration, and the folder that holds them.
//
// Invariant: once a run has ended well, the folder is up to date after every run. Until then an earlier exploration in
// it stays as it is.
#pragma once

#include <cmath>
#include <deque>
#include <optional>

#include "hwbridge/manifest/profile.h"
#include "hwbridge/toolchain/tool.h"
#include "tools/cli/explore/child.h"
#include "tools/cli/explore/text.h"

namespace ferry::tools::explore {

struct Run {
  enum class Status : uint8_t { Ok, Failed, TimedOut, DifferentOutput, Mismatch };

  Run(std::string label, Json settings, Words options)
      : label(std::move(label)), settings(std::move(settings)), options(std::move(options)) {}

  bool isGood() const { return status == Status::Ok; }
  // Its times mean something, whatever it printed.
  bool hasEnded() const { return isGood() || status == Status::DifferentOutput; }
  std::string_view statusName() const;
  double total(const char* section, const char* key) const;

  std::string label;
  Json settings;
  Words options;  // The command, and what sets this run apart.

  bool isCompared = true;            // Whether it must print what the first did.
  double allowedSeconds = INFINITY;  // What is left of --generate-limit.

  size_t index = 0;
  Status status = Status::Ok;
  std::string detail;
  double wallSeconds = 0;
  Json stats = Json::object();
  Json results = Json::object();  // What a study has worked out for it.
};

// A counted host leaves out cold code and collections, so its times cannot be set against measured ones. If there are
// both kinds, only the measured are ranked.
bool isRanked(const hwbridge::Profile& platform, std::span<const hwbridge::Profile> platforms);

class Exploration {
 public:
  // Fails if the folder holds something else, or cannot be made.
  explicit Exploration(const Settings& settings);

  const Settings& settings() const { return settings_; }
  const std::deque<Run>& runs() const { return runs_; }
  const Json& document() const { return document_; }
  bool hasGoodRun() const;
  // The first in which a kernel differed from its Java body, or null.
  const Run* findMismatch() const;
  std::string commandOf(const Run& run) const;

  // Those of the settings. They are listed in the document.
  std::vector<hwbridge::Profile> readPlatforms();

  // For the estimate of the time that is left.
  void expect(size_t moreRuns) { plannedRuns_ += moreRuns; }
  void cancel(size_t runs) { plannedRuns_ -= runs; }
  // Fills in the rest of `planned`. The instruments are options that only this exploration needs. Throws Interrupted.
  Run& run(Run planned, const Words& instruments = {});
  // Where an instrument may write.
  std::string scratch(const std::string& name) const { return scratch_.path() / name; }
  // The option that records the trace for `vm report`.
  std::string traceOption() const;
  // Repeats a run for its trace, unless that would have too many events. It counts as expected.
  void trace(const Run& best, double events);

  void add(const std::string& key, Json value) { document_[key] = std::move(value); }
  void note(const std::string& text) { document_["notes"].push_back(text); }
  void recommend(const std::string& summary, const std::string& command, const Run* run = nullptr);
  // False if an earlier exploration was kept instead.
  bool finish(bool isComplete);

 private:
  void judge(Run& run, const Ending& ending, const Path& stem);
  void showProgress(const Run& run) const;
  bool save();

  const Settings& settings_;
  const Path folder_;
  hwbridge::TemporaryFolder scratch_;
  Path input_ = "/dev/null";
  Json document_;
  std::deque<Run> runs_;
  size_t plannedRuns_ = 0;
  size_t savedRuns_ = 0;
  std::optional<size_t> referenceRun_;  // The one whose output all others must repeat.
  bool hasTrace_ = false;
};

}  // namespace ferry::tools::explore
