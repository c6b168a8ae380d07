#include "tools/cli/explore/exploration.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iostream>

#include "tools/cli/support/failure.h"
#include "vm/os/files.h"

namespace ferry::tools::explore {
namespace {

namespace fs = std::filesystem;

constexpr int kExplorationSchema = 1;
constexpr const char* kDocumentName = "exploration.json";
constexpr const char* kTraceName = "trace.json";
constexpr double kMostTracedEvents = 200'000;
constexpr size_t kLongestQuotation = 200;
constexpr const char* kModeNames[] = {"candidates", "mapping", "cluster"};

std::string stemOf(size_t index) { return fmt::format("{:03}", index + 1); }

bool holdsExploration(const Path& folder) {
  Json document = Json::parse(os::contentOf(folder / kDocumentName), nullptr, /*allow_exceptions=*/false);
  return document.is_object() && document["kind"] == "exploration";
}

// Ferry's message or the uncaught exception, or else the last line.
std::string complaintIn(const Path& errors) {
  std::ifstream lines(errors);
  std::string last;
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with("vm: warning")) continue;
    last = line;
    if (line.starts_with("vm: ") || line.starts_with("Exception in") || line.starts_with("Error: ")) break;
  }
  return last.empty() ? "" : ": " + last.substr(0, kLongestQuotation);
}

// What the first warning of a mismatch says.
std::string mismatchIn(const Path& errors) {
  constexpr std::string_view kLead = "differs from the Java body";
  std::ifstream lines(errors);
  for (std::string line; std::getline(lines, line);) {
    size_t lead = line.find(kLead);
    if (lead != std::string::npos) return line.substr(lead + kLead.size(), kLongestQuotation);
  }
  return "";
}

// Empty if the files are the same.
std::string firstDifference(const Path& expected, const Path& actual) {
  std::ifstream one(expected);
  std::ifstream other(actual);
  for (size_t number = 1; one.good() || other.good(); number++) {
    std::string wanted;
    std::string got;
    std::getline(one, wanted);
    std::getline(other, got);
    if (wanted == got && one.good() == other.good()) continue;
    return fmt::format("line {} is `{}`, not `{}`", number, got.substr(0, kLongestQuotation),
                       wanted.substr(0, kLongestQuotation));
  }
  return "";
}

}  // namespace

std::string_view Run::statusName() const {
  static constexpr std::string_view kNames[] = {"ok", "failed", "timed-out", "different-output", "mismatch"};
  return kNames[static_cast<size_t>(status)];
}

double Run::total(const char* section, const char* key) const {
  return stats.contains(section) ? stats[section].value(key, 0.0) : 0;
}

bool isRanked(const hwbridge::Profile& platform, std::span<const hwbridge::Profile> platforms) {
  return platform.measuresHost() || std::ranges::none_of(platforms, &hwbridge::Profile::measuresHost);
}

Exploration::Exploration(const Settings& settings) : settings_(settings), folder_(settings.folder) {
  if (fs::exists(folder_) && !(fs::is_directory(folder_) && (fs::is_empty(folder_) || holdsExploration(folder_)))) {
    failToStart("{} exists and holds no exploration; name another folder with -o", settings.folder);
  }
  Path existing = fs::absolute(folder_);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing) || access(existing.c_str(), W_OK) != 0) {
    failToStart("cannot write to {}; name another folder with -o", settings.folder);
  }
  if (settings.inputFile == "-" || (settings.inputFile.empty() && fs::is_regular_file("/dev/stdin"))) {
    input_ = scratch("input");
    std::ofstream(input_) << std::cin.rdbuf();
  } else if (!settings.inputFile.empty()) {
    input_ = settings.inputFile;
    if (!fs::is_regular_file(input_) || !std::ifstream(input_))
      failToStart("--input: cannot read the file {}", settings.inputFile);
  }
  document_ = {
      {"schema", kExplorationSchema}, {"kind", "exploration"}, {"mode", kModeNames[static_cast<size_t>(settings.mode)]},
      {"program", settings.program},  {"complete", false},     {"notes", Json::array()}};
}

bool Exploration::hasGoodRun() const { return std::ranges::any_of(runs_, &Run::isGood); }

const Run* Exploration::findMismatch() const {
  auto found = std::ranges::find(runs_, Run::Status::Mismatch, &Run::status);
  return found != runs_.end() ? &*found : nullptr;
}

std::string Exploration::commandOf(const Run& run) const {
  return "vm " + shellWords(run.options) + " " + shellWords(settings_.program);
}

std::vector<hwbridge::Profile> Exploration::readPlatforms() {
  std::vector<hwbridge::Profile> platforms;
  for (const std::string& name : settings_.platforms) {
    const auto& platform = platforms.emplace_back(hwbridge::Profile::read(name, settings_.platformChanges));
    if (std::ranges::count(platforms, platform.name, &hwbridge::Profile::name) > 1) {
      failUsage("two platforms are called {}; name each once, or rename a file", platform.name);
    }
    Json parameters = Json::array();
    for (const hwbridge::Profile::Figure& figure : platform.figures) {
      parameters.push_back({{"key", figure.key},
                            {"value", figure.value},
                            {"assumed", figure.source.empty()},
                            {"source", figure.source}});
    }
    document_["platforms"].push_back({{"name", platform.name},
                                      {"host", platform.measuresHost() ? "measured" : "counted"},
                                      {"parameters", parameters}});
  }
  if (!std::ranges::all_of(platforms, [&](const auto& platform) { return isRanked(platform, platforms); })) {
    note(
        "Platforms with a counted host are shown but not recommended, since their times cannot be set against measured "
        "ones.");
  }
  return platforms;
}

std::string Exploration::traceOption() const { return "--trace-file=" + scratch(kTraceName); }

Run& Exploration::run(Run planned, const Words& instruments) {
  using hwbridge::operator+;
  planned.index = runs_.size();
  std::string stem = scratch(stemOf(planned.index));
  Words words = planned.options + instruments + Words{"--stats-file=" + stem + ".json"} + settings_.program;
  showProgress(planned);
  Ending ending;
  try {
    ending = runChild(words, {input_, stem + ".out", stem + ".err"},
                      std::min(settings_.limitSeconds, planned.allowedSeconds));
  } catch (const Interrupted&) {
    fmt::print(stderr, "interrupted\n");
    throw;
  }
  Run& run = runs_.emplace_back(std::move(planned));
  judge(run, ending, stem);
  hasTrace_ |= run.hasEnded() && std::ranges::count(instruments, traceOption()) != 0;
  fmt::print(stderr, "{} after {}\n", run.statusName(), shortSeconds(run.wallSeconds));
  if (hasGoodRun()) save();
  return run;
}

void Exploration::trace(const Run& best, double events) {
  if (events > kMostTracedEvents) {
    cancel(1);
    return note("The best run has too many events to trace them all, so the report has no timeline.");
  }
  run({best.label + ", traced", {{"purpose", "trace"}}, best.options}, {traceOption()});
}

void Exploration::showProgress(const Run& run) const {
  double seconds = 0;
  for (const Run& finished : runs_) seconds += finished.wallSeconds;
  size_t planned = std::max(plannedRuns_, runs_.size() + 1);
  double left = seconds / static_cast<double>(runs_.size()) * static_cast<double>(planned - runs_.size());
  std::string estimate = runs_.empty() ? ""
                         : left < 120  ? fmt::format(", about {:.0f} s left", std::ceil(left))
                                       : fmt::format(", about {:.0f} min left", left / 60);
  fmt::print(stderr, "[{}/{}{}] {}: ", runs_.size() + 1, planned, estimate, printable(run.label));
}

void Exploration::judge(Run& run, const Ending& ending, const Path& stem) {
  auto fail = [&](Run::Status status, std::string detail) {
    run.status = status;
    run.detail = std::move(detail);
  };
  run.wallSeconds = ending.seconds;
  if (ending.hasTimedOut && run.allowedSeconds < settings_.limitSeconds)
    return fail(Run::Status::TimedOut, fmt::format("past --generate-limit={:g}", settings_.generationSeconds));
  if (ending.hasTimedOut)
    return fail(Run::Status::TimedOut, fmt::format("past --time-limit={:g}", settings_.limitSeconds));
  Json stats = Json::parse(os::contentOf(stem.string() + ".json"), nullptr, /*allow_exceptions=*/false);
  if (stats.is_object() && stats.value("/hw/mismatches"_json_pointer, 0) != 0) {
    run.stats = stats;
    return fail(Run::Status::Mismatch,
                fmt::format("in {} calls{}", run.total("hw", "mismatches"), mismatchIn(stem.string() + ".err")));
  }
  if (ending.status != 0 || !stats.is_object()) {
    std::string cause = WIFSIGNALED(ending.status) ? strsignal(WTERMSIG(ending.status))
                                                   : fmt::format("exit code {}", WEXITSTATUS(ending.status));
    return fail(Run::Status::Failed, cause + complaintIn(stem.string() + ".err"));
  }
  run.stats = stats;
  if (!run.isCompared) return;
  if (!referenceRun_) referenceRun_ = run.index;
  std::string difference = firstDifference(scratch(stemOf(*referenceRun_) + ".out"), stem.string() + ".out");
  if (difference.empty()) return;
  document_["outputs_agree"] = false;
  fail(settings_.comparesOutputs ? Run::Status::DifferentOutput : Run::Status::Ok,
       fmt::format("{} as in `{}`", difference, runs_[*referenceRun_].label));
}

void Exploration::recommend(const std::string& summary, const std::string& command, const Run* run) {
  document_["recommendation"] = {{"summary", summary}, {"command", command}};
  if (run != nullptr) document_["recommendation"]["run"] = run->index;
}

bool Exploration::finish(bool isComplete) {
  document_["complete"] = isComplete;
  if (isComplete) plannedRuns_ = runs_.size();
  if (!document_.value("outputs_agree", true)) {
    note(settings_.comparesOutputs ? "A run whose output differs is not recommended. If the program prints times, or "
                                     "accepts a kernel's rounding, add --any-output."
                                   : "The runs did not all print the same.");
  } else if (std::ranges::count_if(runs_, [](const Run& run) { return run.isGood() && run.isCompared; }) > 1 &&
             findMismatch() == nullptr) {
    note("Every run that ended printed the same.");
  }
  return save();
}

bool Exploration::save() {
  document_["planned_runs"] = plannedRuns_;
  document_.emplace("outputs_agree", true);
  if (hasTrace_) document_["trace"] = kTraceName;
  Json& records = document_["runs"] = Json::array();
  for (const Run& run : runs_) {
    Json record = {{"label", run.label},         {"command", commandOf(run)}, {"settings", run.settings},
                   {"status", run.statusName()}, {"detail", run.detail},      {"wall_seconds", run.wallSeconds}};
    record.update(run.results);
    record["stats"] = run.stats;
    records.push_back(record);
  }
  if (savedRuns_ == 0) {
    if (!hasGoodRun() && holdsExploration(folder_)) return false;
    for (const char* name : {"runs", "methods.csv", kTraceName}) fs::remove_all(folder_ / name);
    fs::create_directories(folder_ / "runs");
  }
  for (; savedRuns_ < runs_.size(); savedRuns_++) {
    for (const char* ending : {".out", ".err"}) {
      std::string name = stemOf(savedRuns_) + ending;
      fs::copy_file(scratch(name), folder_ / "runs" / name);
    }
  }
  if (hasTrace_) fs::copy_file(scratch(kTraceName), folder_ / kTraceName, fs::copy_options::skip_existing);
  os::replaceFile(folder_ / kDocumentName, jsonText(document_));
  os::replaceFile(folder_ / "runs.csv", runsCsv(document_));
  if (document_.contains("methods")) os::replaceFile(folder_ / "methods.csv", methodsCsv(document_));
  return true;
}

}  // namespace ferry::tools::explore
