// Ranks the methods of a program by what a kernel for each could gain, and tries generated kernels for the best.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/explore/designs.h"
#include "tools/cli/explore/rewrites.h"
#include "tools/cli/explore/study.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools::explore {
namespace {

constexpr size_t kMostShown = 8;
constexpr double kLeastShownShare = 0.01;
// Of a shorter run, much is start-up.
constexpr double kShortRunSeconds = 0.2;
// A method only wraps a callee that has this share of its time, and a kernel for which would save nearly as much.
constexpr double kWrappedShare = 0.9;
constexpr double kWrappedSaving = 0.8;

// "smithWaterman" gives "smith-waterman". It is also the name of the kernel's new folder.
std::string kernelNameFor(const std::string& method) {
  std::string name;
  for (unsigned char letter : method.substr(method.rfind('.') + 1)) {
    bool beginsWord = std::isupper(letter) != 0 || std::isalnum(letter) == 0;
    if (beginsWord && !name.empty() && name.back() != '-') name += '-';
    if (std::isalnum(letter) != 0) name += static_cast<char>(std::tolower(letter));
  }
  if (name.ends_with('-')) name.pop_back();
  if (name.empty() || std::isdigit(name[0]) != 0) name.insert(0, "kernel");
  std::string unused = name;
  for (int number = 2; std::filesystem::exists(unused); number++) unused = fmt::format("{}-{}", name, number);
  return unused;
}

class Candidates final : public Study {
 public:
  Candidates(Exploration& exploration, Target target, std::string classPath)
      : exploration_(exploration),
        platforms_(exploration.readPlatforms()),
        target_(std::move(target)),
        classPath_(std::move(classPath)) {}

  void measure() override {
    exploration_.expect(isTimed() ? 2 : 1);
    std::string file = exploration_.scratch("profile.json");
    const Run& counted =
        exploration_.run({"profile", Json::object(), {"run"}}, {"--profile-file=" + file, exploration_.traceOption()});
    if (!counted.isGood()) return;
    if (isTimed()) {
      Run timing{"timing", {{"purpose", "timing"}}, {"run"}};
      timing.isCompared = false;
      if (!exploration_.run(std::move(timing), {"--time-profile=" + file}).isGood()) return;
    }
    Json profile = Json::parse(readFile(file), nullptr, /*allow_exceptions=*/false);
    if (!profile.is_object()) failToStart("the program ended without writing its profile");
    if (isTimed() && !profile.contains("seconds")) return;
    profile_ = std::move(profile);
    assessMethods();
    if (exploration_.settings().generates) designs_.emplace(exploration_, platform_).measure(methodsToGenerate());
  }

  void conclude() override {
    if (profile_.is_null()) {
      return exploration_.recommend("The run that times the methods did not end well, so none is ranked.", "");
    }
    if (designs_) {
      admitGeneratedMethods();
      exploration_.add("designs", designs_->toJson());
    }
    Json described = Json::array();
    for (const Method& method : methods_) described.push_back(describe(method));
    exploration_.add("methods", described);
    exploration_.add("io_seconds", profile_["io_seconds"]);
    exploration_.add("library_seconds", profile_["library_seconds"]);
    exploration_.add("platform", platforms_[platform_].name);
    exploration_.add("time_basis", isTimed() ? "measured" : "counted");
    if (isTimed()) exploration_.add("measured_seconds", profile_["seconds"]);
    noteLimits();

    const Method* candidate = !methods_.empty() && methods_[0].isCandidate() && methods_[0].gain >= kLeastWorthwhileGain
                                  ? &methods_[0]
                                  : nullptr;
    for (const Method& method : methods_) {
      if (designs_ && designs_->winner() != nullptr && designs_->winner()->method == method.name()) candidate = &method;
    }
    for (const Method& method : methods_) {
      if (&method != candidate && designOf(method) != nullptr) exploration_.note(designs_->describe(*designOf(method)));
    }
    std::vector<const Method*> rewritable = rewritableMethods();
    const Method* advised = candidate == nullptr && !rewritable.empty() ? rewritable.front() : nullptr;
    for (const Method* method : rewritable) {
      if (method != advised)
        exploration_.note("A small rewrite would make one more candidate. " + describeRewrite(*method));
    }
    if (candidate != nullptr) return recommend(*candidate);
    if (advised == nullptr) return adviseAgainst();
    noteStatics(*advised);
    exploration_.recommend(fmt::format("No method is worth offloading as it stands, but a small rewrite would make a "
                                       "candidate. {} Then explore again.",
                                       describeRewrite(*advised)),
                           "", &exploration_.runs().front());
  }

  void printTables() const override {
    std::vector<Words> rows{{"method", "time", "calls", "reaches", "re-reads", "ruled out by"}};
    std::vector<Words> bounds{
        {"candidate", "platform", "at best", "with reconfiguration", "repaid after", "cycles to beat"}};
    auto bytes = [](const Json& value) { return value.is_null() ? "?" : shortBytes(value); };
    for (const Method& method : methods_) {
      if (rows.size() > kMostShown || (rows.size() > 1 && method.share < kLeastShownShare)) continue;
      rows.push_back({method.name(), fmt::format("{}{:.1f}%", isEstimated(method) ? "~" : "", 100 * method.share),
                      shortNumber(method.profiled["calls"]), bytes(method.perCall("reached_bytes")),
                      bytes(method.perCall("reread_bytes")), method.isCandidate() ? "-" : method.verdict()});
      for (size_t index = 0; method.isCandidate() && rows.size() <= 3 && index < platforms_.size(); index++) {
        const Bound& bound = method.bounds[index];
        std::optional<double> repayment = bound.repaymentSeconds();
        bounds.push_back({index == 0 ? method.name() : "", platforms_[index].name, shortFactor(bound.speedUp()),
                          shortFactor(bound.speedUpWithReconfiguration()),
                          repayment ? shortSeconds(*repayment) : "never", shortNumber(bound.cyclesToBeat)});
      }
    }
    printTable(
        fmt::format("Methods, the candidates first. Time is {} and includes callees; bytes are estimated, per call.",
                    basis()),
        "<>>>><", rows);
    printTable(
        "The whole program's speed-up over each platform's own host with a perfect kernel, and what a real one must "
        "beat.",
        "<<>>>>", bounds);
    if (designs_) designs_->print();
  }

 private:
  bool isTimed() const { return std::ranges::any_of(platforms_, &hwbridge::Profile::measuresHost); }
  const char* basis() const { return isTimed() ? "measured" : "modelled"; }
  bool isEstimated(const Method& method) const { return isTimed() && method.profiled["time"]["is_estimated"]; }

  // A measured time has that of native libraries in it.
  double nativeSeconds() const {
    return profile_["io_seconds"].get<double>() +
           (platforms_[platform_].measuresHost() ? 0 : profile_["library_seconds"].get<double>());
  }

  // A slower host makes for a larger ratio, so among named platforms it is the time that decides.
  size_t choosePlatform() const {
    if (!exploration_.settings().namesPlatforms) return 0;
    std::vector<double> seconds(platforms_.size(), INFINITY);
    for (const Method& method : methods_) {
      for (size_t index = 0; index < seconds.size(); index++) {
        if (!isRanked(platforms_[index], platforms_)) continue;
        const Bound& bound = method.bounds[index];
        seconds[index] = std::min(seconds[index], method.isFree() ? bound.secondsAfter : bound.secondsBefore);
      }
    }
    return std::ranges::min_element(seconds) - seconds.begin();
  }

  void assessMethods() {
    methods_.clear();
    for (const Json& profiled : profile_["methods"]) {
      Method& method = methods_.emplace_back(profile_, profiled);
      for (const hwbridge::Profile& platform : platforms_)
        method.bounds.push_back(boundOf(profile_, profiled, platform));
    }
    platform_ = choosePlatform();
    for (Method& method : methods_) {
      method.platform = platform_;
      method.gain = method.bound().speedUp(nativeSeconds());
    }
    for (Method& method : methods_) method.wraps = calleeWrappedBy(method);
    for (Method& method : methods_) method.rewrite = findRewrite(method, methods_);
    // The candidates by their gain, and then the others by their time.
    std::ranges::sort(methods_, std::greater(),
                      [](const Method& each) { return std::pair(each.isCandidate() ? each.gain : 0, each.share); });
  }

  // A profile tells only two receivers of a call apart, and the generator takes more. So it has the last word on those.
  std::vector<const Method*> methodsToGenerate() const {
    std::vector<const Method*> chosen;
    for (const Method& method : methods_) {
      bool mayBeFree = method.obstacles() == Words{"virtual calls"} && method.wraps.empty();
      if ((method.isCandidate() || mayBeFree) && method.gain >= kLeastWorthwhileGain) chosen.push_back(&method);
    }
    std::ranges::sort(chosen, std::greater(), &Method::gain);
    return chosen;
  }

  void admitGeneratedMethods() {
    for (const Method& method : methods_) {
      if (designOf(method) == nullptr || !designOf(method)->isBuilt()) continue;
      for (Json& profiled : profile_["methods"]) {
        if (profiled == method.profiled) profiled["obstacles"] = profiled["places"] = Json::object();
      }
    }
    assessMethods();
  }

  const Design* designOf(const Method& method) const { return designs_ ? designs_->bestFor(method.name()) : nullptr; }

  std::string calleeWrappedBy(const Method& caller) const {
    for (const Method& callee : methods_) {
      auto called = caller.calleeShares.find(callee.key());
      if (called != caller.calleeShares.end() && callee.isFree() && called->second >= kWrappedShare * caller.share &&
          callee.savedShare() >= kWrappedSaving * caller.savedShare()) {
        return callee.name();
      }
    }
    return "";
  }

  // The best first.
  std::vector<const Method*> rewritableMethods() const {
    std::vector<const Method*> found;
    for (const Method& method : methods_) {
      if (method.rewrite) found.push_back(&method);
    }
    std::ranges::sort(found, std::greater(), [](const Method* method) { return method->rewrite->gain; });
    return found;
  }

  std::string describeRewrite(const Method& method) const {
    const Rewrite& rewrite = *method.rewrite;
    return fmt::format(
        "{}: {} That code takes up to {:.0f}% of the {} time, so on {} the program could run at most {} as "
        "fast.",
        rewrite.place, rewrite.advice, 100 * rewrite.share, basis(), platforms_[platform_].name,
        shortFactor(rewrite.gain));
  }

  void noteStatics(const Method& method) {
    Words statics = method.profiled["statics"];
    if (statics.empty()) return;
    exploration_.note(
        fmt::format("{} also reads {}. Its kernel must hold that data, or its manifest must pass it by that name.",
                    method.name(), fmt::join(statics, ", ")));
  }

  void noteLimits() {
    if (!isTimed()) {
      exploration_.note(
          "These shares are of counted bytecodes, whose real times differ a hundredfold between methods. "
          "A present-day platform, such as u250, has them measured.");
    } else if (double seconds = profile_["seconds"]; seconds < kShortRunSeconds) {
      exploration_.note(
          fmt::format("The program computes for only {}, so its start-up weighs on these shares. Explore an input of "
                      "the real size.",
                      shortSeconds(seconds)));
    }
  }

  Json describe(const Method& method) const {
    Json bounds = Json::array();
    for (size_t index = 0; index < platforms_.size(); index++) {
      const Bound& bound = method.bounds[index];
      std::optional<double> repayment = bound.repaymentSeconds();
      bounds.push_back({{"platform", platforms_[index].name},
                        {"speed_up", bound.speedUp()},
                        {"speed_up_with_reconfiguration", bound.speedUpWithReconfiguration()},
                        {"cycles_to_beat", std::floor(bound.cyclesToBeat)},
                        {"repaid_after_seconds", repayment ? Json(*repayment) : Json()}});
    }
    Json described{{"name", method.profiled["name"]},
                   {"descriptor", method.profiled["descriptor"]},
                   {"candidate", method.isCandidate()},
                   {"verdict", method.verdict()},
                   {"time_share", method.share},
                   {"self_share", method.ownShare},
                   {"time_is_estimated", isEstimated(method)},
                   {"calls", method.profiled["calls"]},
                   {"bytes_reached", method.perCall("reached_bytes")},
                   {"bytes_reread", method.perCall("reread_bytes")},
                   {"bytes_written", method.perCall("written_bytes")},
                   {"bytes_new", method.perCall("new_bytes")},
                   {"obstacles", method.obstacles()},
                   {"reasons", method.profiled["obstacles"]},
                   {"bounds", bounds}};
    if (const std::optional<Rewrite>& rewrite = method.rewrite) {
      described["rewrite"] = {{"place", rewrite->place}, {"advice", rewrite->advice}, {"speed_up", rewrite->gain}};
    }
    return described;
  }

  void recommend(const Method& method) {
    const Bound& bound = method.bound();
    const Design* design = designOf(method);
    if (design != nullptr && design->pays()) {
      std::string summary =
          fmt::format("Offload {}, which takes {:.0f}% of the {} time. On {} a perfect kernel would give {}. {} {}",
                      method.name(), 100 * method.share, basis(), platforms_[platform_].name,
                      shortFactor(bound.speedUp()), designs_->describe(*design), design->gain.describeRepayment());
      return exploration_.recommend(summary, designs_->commandFor(*design), &exploration_.runs().front());
    }
    std::string condition =
        bound.cyclesToBeat >= 1
            ? fmt::format("a kernel gains if a call takes it fewer than {} cycles", shortNumber(bound.cyclesToBeat))
            : "only its longer calls could gain, so map it with `auto`";
    std::string summary = fmt::format(
        "Offload {}, which takes {:.0f}% of the {} time. On {} the program can run at most {} as fast, and {}. {}",
        method.name(), 100 * method.share, basis(), platforms_[platform_].name, shortFactor(bound.speedUp()), condition,
        bound.describeRepayment());
    if (design != nullptr) summary += " " + designs_->describe(*design);
    noteStatics(method);
    Words words{"vm", "kernel", "new", kernelNameFor(method.profiled["name"]), method.name()};
    if (target_.name.ends_with(".java")) words.push_back(target_.name);
    if (target_.name.ends_with(".java") ? target_.classPath.has_value() : !classPath_.empty()) {
      words.insert(words.end(), {"-cp", target_.name.ends_with(".java") ? *target_.classPath : classPath_});
    }
    exploration_.recommend(summary, shellWords(words), &exploration_.runs().front());
  }

  void adviseAgainst() {
    std::string summary = "Nothing is worth offloading. ";
    auto heaviest = std::ranges::max_element(methods_, {}, &Method::ownShare);
    if (heaviest == methods_.end()) {
      summary += "The program ran no method of its own.";
    } else if (nativeSeconds() > heaviest->bound().secondsBefore) {
      bool isInputOutput = profile_["io_seconds"] > profile_["library_seconds"];
      summary += fmt::format("The program spends a measured {} in {}, beside a {} {} of computing.",
                             shortSeconds(nativeSeconds()), isInputOutput ? "I/O" : "native libraries", basis(),
                             shortSeconds(heaviest->bound().secondsBefore));
    } else if (methods_[0].isCandidate() && methods_[0].share >= heaviest->ownShare) {
      summary +=
          fmt::format("The best candidate, {}, takes {:.0f}% of the {} time, and a perfect kernel gains only {}.",
                      methods_[0].name(), 100 * methods_[0].share, basis(), shortFactor(methods_[0].gain));
    } else {
      summary += explain(*heaviest);
    }
    exploration_.recommend(summary, "", &exploration_.runs().front());
  }

  std::string explain(const Method& heaviest) const {
    double ownShare = heaviest.ownShare;
    if (ownShare < 1 - 1 / kLeastWorthwhileGain) {
      return fmt::format(
          "The time is spread over many methods, or is spent in the JDK's: none of the program's has "
          "more than {:.0f}% in its own code.",
          std::ceil(100 * ownShare));
    }
    std::string text =
        fmt::format("{} spends {:.0f}% of the {} time in its own code, but ", heaviest.name(), 100 * ownShare, basis());
    if (heaviest.isFree()) {
      return text + fmt::format("once calls and transfers are paid, a perfect kernel gains only {}.",
                                shortFactor(heaviest.gain));
    }
    Words reasons;
    for (const auto& reason : heaviest.profiled["obstacles"].items())
      reasons.push_back(fmt::format("{} ({})", reason.key(), reason.value().get<std::string>()));
    text += fmt::format("is ruled out by {}.", fmt::join(reasons, ", "));
    bool mayPay = !heaviest.has("pointer chasing") && heaviest.gain >= kLeastWorthwhileGain;
    return text + (mayPay ? " Move its inner loops into a method that has none of that, and explore again." : "");
  }

  Exploration& exploration_;
  const std::vector<hwbridge::Profile> platforms_;
  const Target target_;
  const std::string classPath_;
  Json profile_;
  size_t platform_ = 0;  // The one that the verdict is for.
  std::vector<Method> methods_;
  std::optional<Designs> designs_;
};

}  // namespace

std::unique_ptr<Study> studyCandidates(Exploration& exploration, const Target& target, const std::string& classPath) {
  return std::make_unique<Candidates>(exploration, target, classPath);
}

}  // namespace ferry::tools::explore
