#include "tools/cli/explore/designs.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ranges>

#include "hwbridge/mapping/generation_run.h"

namespace ferry::tools::explore {
namespace {

using hwbridge::operator+;

constexpr size_t kMostMethods = 3;
// More area must buy at least this.
constexpr double kLeastStep = 1.03;
// Shares of the allowance: for the calls of one run, and kept back for building and verifying the RTL.
constexpr double kTrialShare = 1.0 / 40;
constexpr double kVerificationShare = 0.5;
// Verification simulates a first call three times, twice under stalls.
constexpr double kVerifiedCyclesPerSecond = 30'000;
// A longer run would keep the reader waiting on the RTL.
constexpr double kMostRecommendedCycles = 5e6;

std::string lanesText(unsigned lanes) { return fmt::format("{} lane{}", lanes, lanes == 1 ? "" : "s"); }

std::string lastNote(const Run& run, std::string_view lead) {
  Words notes = run.stats.value("notes", Words());
  auto found = std::find_if(notes.rbegin(), notes.rend(), [&](const auto& note) { return note.starts_with(lead); });
  return found != notes.rend() ? *found : "";
}

// The method's time is replaced in that of the profile, as for the bound, so that the two can be compared.
void findGain(Design& design, const Method& method) {
  const Run& run = *design.run;
  const Bound& bound = method.bound();
  double onKernel = run.total("hw", "kernel_calls");
  double tried = std::max(onKernel + run.total("hw", "fallbacks"), 1.0);
  double scale = run.total("generated", "calls_after_trial") / tried + 1;
  design.isExtrapolated = scale > 1;
  double seconds = scale * (run.total("hw", "modelled_kernel_seconds") + run.total("hw", "modelled_migration_seconds"));
  // After a trial, it is the Java body that reaches across the link.
  if (!design.isExtrapolated) seconds += run.total("hw", "modelled_remote_access_seconds");
  double saved = method.share * bound.secondsBefore * onKernel / tried;
  design.gain = {bound.secondsBefore, bound.secondsBefore - saved + seconds, bound.reconfigurationSeconds};
}

std::string speedUpText(const Design& design) {
  return (design.isExtrapolated ? "~" : "") + shortFactor(design.gain.speedUp());
}

}  // namespace

void Designs::measure(const std::vector<const Method*>& methods) {
  for (const Method* method : methods | std::views::take(kMostMethods)) {
    if (!designs_.empty() && !hasTimeToRepeat(designs_.front())) break;
    if (winner() == nullptr || method->bound().speedUp() > winner()->gain.speedUp()) sweepLanes(*method);
  }
  const Design* chosen = winner();
  for (const Method* method : methods) {
    const Design* best = bestFor(method->name());
    if (chosen == nullptr && best != nullptr && best->isBuilt()) chosen = best;
  }
  for (Design& design : designs_) {
    if (&design == chosen) verify(design);
  }
}

double Designs::secondsLeft() const {
  std::chrono::duration<double> spent = std::chrono::steady_clock::now() - began_;
  return exploration_.settings().generationSeconds - spent.count();
}

bool Designs::hasTimeToRepeat(const Design& design) const {
  return secondsLeft() - design.run->wallSeconds > kVerificationShare * exploration_.settings().generationSeconds;
}

Words Designs::optionsFor(const Design& design, std::string_view words) const {
  const Settings& settings = exploration_.settings();
  std::string lanes = design.askedLanes != 0 ? fmt::format(":lanes={}", design.askedLanes) : "";
  return Words{"run", "--platform=" + settings.platforms[platform_]} +
         hwbridge::prefixed("--platform-set=", settings.platformChanges) +
         Words{"--map", fmt::format("{}=generate{}{}", design.method, words, lanes), "--placement=cost"};
}

// Each call is compared with the Java body, so the output need not be: it may hold times, or accepted rounding.
const Run& Designs::run(const Design& design, const std::string& what, std::string_view words, Words instruments) {
  std::string trial = fmt::format("{}:trial={:g}", words, kTrialShare * exploration_.settings().generationSeconds);
  Run planned{fmt::format("{}, {}", design.method, what), {{"purpose", "design"}}, optionsFor(design, trial)};
  planned.isCompared = false;
  planned.allowedSeconds = std::max(secondsLeft(), 1.0);
  instruments.emplace_back("--manager=none");
  exploration_.expect(1);
  return exploration_.run(std::move(planned), instruments);
}

const Design& Designs::estimate(const Method& method, unsigned lanes) {
  Design design;
  design.method = method.name();
  design.askedLanes = lanes;
  design.run = &run(design, lanes == 0 ? "generated" : "up to " + lanesText(lanes), ":model", {});
  const Run& ended = *design.run;
  design.isWrong = ended.status == Run::Status::Mismatch;
  if (ended.total("generated", "kernels") == 0) {
    std::string note = lastNote(ended, hwbridge::kRefusalNote);
    if (!note.empty()) design.refusal = note.substr(note.find(": ") + 2);
  } else if (ended.isGood() && ended.total("hw", "kernel_calls") > 0) {
    design.lanes = static_cast<unsigned>(ended.total("generated", "most_lanes"));
    design.deviceShare = ended.total("generated", "largest_device_share");
    design.report = lastNote(ended, hwbridge::kReportNote);
    findGain(design, method);
  }
  return designs_.emplace_back(std::move(design));
}

// Up from the generator's own choice while lanes fit and pay, and then down.
void Designs::sweepLanes(const Method& method) {
  const Design& usual = estimate(method, 0);
  if (usual.lanes <= 1) return;
  const Design* last = &usual;
  while (std::has_single_bit(last->lanes) && last->lanes < hwbridge::kMostGeneratedLanes && hasTimeToRepeat(*last)) {
    const Design& wider = estimate(method, 2 * last->lanes);
    if (wider.lanes == last->lanes) {
      designs_.pop_back();
      break;
    }
    if (!wider.isBuilt() || wider.gain.speedUp() < kLeastStep * last->gain.speedUp()) break;
    last = &wider;
  }
  for (unsigned lanes = std::bit_floor(usual.lanes - 1); lanes >= 1 && hasTimeToRepeat(usual); lanes /= 2) {
    estimate(method, lanes);
  }
}

void Designs::verify(Design& design) {
  double cyclesOfCall = design.run->total("hw", "cycles") / design.run->total("hw", "kernel_calls");
  if (cyclesOfCall > kVerifiedCyclesPerSecond * secondsLeft()) {
    return exploration_.note(
        fmt::format("A call of {} takes {} cycles, which are too many to simulate in the time. To verify its RTL, "
                    "explore a smaller input, or raise --generate-limit.",
                    design.method, shortNumber(cyclesOfCall)));
  }
  const Run& verified = run(design, "RTL verified", "", {"--verify-kernels"});
  design.isWrong = verified.status == Run::Status::Mismatch;
  if (verified.isGood()) design.verifiedCalls = verified.total("hw", "verified_calls");
}

const Design* Designs::bestFor(const std::string& method) const {
  const Design* best = nullptr;
  for (const Design& design : designs_) {
    if (design.method != method) continue;
    if (design.isWrong) return &design;
    if (best == nullptr || (design.isBuilt() && design.gain.speedUp() > best->gain.speedUp())) best = &design;
  }
  if (best == nullptr || !best->isBuilt()) return best;
  double enough = best->gain.speedUp() / kLeastStep;
  for (const Design& design : designs_) {
    if (design.method == method && design.isBuilt() && design.gain.speedUp() >= enough && design.lanes < best->lanes)
      best = &design;
  }
  return best;
}

const Design* Designs::winner() const {
  const Design* fastest = nullptr;
  for (const Design& design : designs_) {
    bool isChosen = &design == bestFor(design.method) && design.pays();
    if (isChosen && (fastest == nullptr || design.gain.speedUp() > fastest->gain.speedUp())) fastest = &design;
  }
  return fastest;
}

std::string Designs::describe(const Design& design) const {
  if (!design.refusal.empty()) {
    return fmt::format("No kernel can be generated for {} as it stands. {}.", design.method, design.refusal);
  }
  if (design.isWrong) return fmt::format("The kernel generated for {} differs from its Java body.", design.method);
  if (!design.isBuilt()) {
    return fmt::format("The kernel generated for {} could not be measured: {}.", design.method,
                       design.run->isGood() ? "every call fell back on Java" : design.run->detail);
  }
  std::string verification = design.verifiedCalls == 0
                                 ? "Its RTL has not been verified."
                                 : fmt::format("Its RTL agreed with Java in {} call{}.", design.verifiedCalls,
                                               design.verifiedCalls == 1 ? "" : "s");
  return fmt::format(
      "A kernel generated for {} has {} in {:.1f}% of the device. {} With it the program runs {}{} as "
      "fast{}",
      design.method, lanesText(design.lanes), 100 * design.deviceShare, verification,
      design.isExtrapolated ? "about " : "", shortFactor(design.gain.speedUp()),
      design.pays() ? "." : ", so a gain needs a kernel of your own.");
}

std::string Designs::commandFor(const Design& design) const {
  bool isLong = design.isExtrapolated || design.run->total("hw", "cycles") > kMostRecommendedCycles;
  return exploration_.commandOf({"", {}, optionsFor(design, isLong ? ":model" : "") + Words{"--stats"}});
}

Json Designs::toJson() const {
  Json all = Json::array();
  for (const Design& design : designs_) {
    Json& described = all.emplace_back(Json{{"method", design.method}, {"run", design.run->index}});
    if (!design.refusal.empty()) described["refusal"] = design.refusal;
    if (!design.isBuilt()) continue;
    std::optional<double> repayment = design.gain.repaymentSeconds();
    described.update({{"lanes", design.lanes},
                      {"luts", design.run->total("generated", "most_luts")},
                      {"device_share", design.deviceShare},
                      {"speed_up", design.gain.speedUp()},
                      {"speed_up_with_reconfiguration", design.gain.speedUpWithReconfiguration()},
                      {"repaid_after_seconds", repayment ? Json(*repayment) : Json()},
                      {"is_extrapolated", design.isExtrapolated},
                      {"verified_calls", static_cast<uint64_t>(design.verifiedCalls)},
                      {"recommended", &design == winner()},
                      {"report", design.report}});
  }
  return all;
}

void Designs::print() const {
  std::vector<Words> rows{{"generated for", "lanes", "of the device", "speed-up", "with reconfiguration", "RTL"}};
  Words reports;
  for (const Design& best : designs_) {
    if (&best != bestFor(best.method) || !best.isBuilt()) continue;
    reports.push_back(best.report);
    std::map<unsigned, const Design*> byLanes;
    for (const Design& design : designs_) {
      if (design.method == best.method && design.isBuilt()) byLanes.emplace(design.lanes, &design);
    }
    for (auto [lanes, design] : byLanes) {
      rows.push_back({lanes == byLanes.begin()->first ? best.method : "", std::to_string(lanes),
                      fmt::format("{:.1f}%", 100 * design->deviceShare), speedUpText(*design),
                      shortFactor(design->gain.speedUpWithReconfiguration()),
                      design->isWrong             ? "differs"
                      : design->verifiedCalls > 0 ? "verified"
                                                  : "-"});
    }
  }
  printTable("The whole program's speed-up with generated kernels, in modelled time.", "<>>>><", rows);
  for (const std::string& report : reports) {
    for (auto line : report | std::views::split('\n')) fmt::print("{}\n", printable({line.begin(), line.end()}));
    fmt::print("\n");
  }
}

}  // namespace ferry::tools::explore
