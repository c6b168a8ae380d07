// Ranks the methods of one profiled run by what a kernel for each could gain.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/cli/explore/bounds.h"
#include "tools/cli/explore/study.h"
#include "tools/cli/support/failure.h"

namespace ferry::tools::explore {
namespace {

constexpr size_t kMostShown = 8;
constexpr double kLeastShownShare = 0.01;
// Less than this from a perfect kernel leaves nothing for a real one.
constexpr double kLeastCandidateGain = 1.02;
constexpr double kLeastWorthwhileGain = 1.2;
// A method only wraps a callee that has this share of its time, and a kernel for which would save nearly as much.
constexpr double kWrappedShare = 0.9;
constexpr double kWrappedSaving = 0.8;

struct Method {
  Json profiled;
  std::vector<Bound> bounds;  // By platform.
  size_t bestPlatform = 0;
  double gain = 0;  // On that platform, with the measured time in natives added to both sides.
  std::string wraps;

  std::string name() const {
    return profiled["name"].get<std::string>() +
           (profiled["is_overloaded"] ? profiled["descriptor"].get<std::string>() : "");
  }
  const Bound& best() const { return bounds[bestPlatform]; }
  double savedShare() const { return 1 - 1 / best().speedUp(); }
  bool has(const char* obstacle) const { return profiled["obstacles"].contains(obstacle); }
  bool isFree() const { return profiled["obstacles"].empty(); }
  bool isCandidate() const { return isFree() && wraps.empty() && best().speedUp() >= kLeastCandidateGain; }
  Json perCall(const char* key) const {
    return profiled["data"].is_null() ? Json()
                                      : Json(std::round(profiled["data"][key].get<double>() / outerCallsOf(profiled)));
  }
  Words obstacles() const {
    Words kinds;
    for (const auto& obstacle : profiled["obstacles"].items()) kinds.push_back(obstacle.key());
    return kinds;
  }
  std::string verdict() const {
    if (!isFree()) return fmt::to_string(fmt::join(obstacles(), ", "));
    if (!wraps.empty()) return "its time is in " + wraps;
    if (isCandidate()) return "";
    bool canWin = std::ranges::any_of(bounds, [](const Bound& bound) { return bound.cyclesToBeat > 0; });
    return canWin ? "too little to gain" : "too little work for each call";
  }
};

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
    exploration_.expect(1);
    exploration_.run({"profile", Json::object(), {"run"}},
                     {"--profile-file=" + exploration_.scratch("profile.json"), exploration_.traceOption()});
  }

  void conclude() override {
    profile_ = Json::parse(readFile(exploration_.scratch("profile.json")), nullptr, /*allow_exceptions=*/false);
    if (!profile_.is_object()) failToStart("the program ended without writing its profile");
    for (const Json& profiled : profile_["methods"]) methods_.push_back(assess(profiled));
    for (Method& method : methods_) method.wraps = calleeWrappedBy(method);
    // The candidates by their gain, and then the others by their time.
    std::ranges::sort(methods_, std::greater(), [](const Method& each) {
      return std::pair(each.isCandidate() ? each.gain : 0, each.profiled["bytecodes"].get<double>());
    });
    Json described = Json::array();
    for (const Method& method : methods_) described.push_back(describe(method));
    exploration_.add("methods", described);
    exploration_.add("io_seconds", profile_["io_seconds"]);
    exploration_.add("library_seconds", profile_["library_seconds"]);
    bool isWorthwhile = !methods_.empty() && methods_[0].isCandidate() && methods_[0].gain >= kLeastWorthwhileGain;
    if (isWorthwhile) {
      recommend(methods_[0]);
    } else {
      adviseAgainst();
    }
  }

  void printTables() const override {
    std::vector<Words> rows{{"method", "time", "calls", "reaches", "re-reads", "ruled out by"}};
    std::vector<Words> bounds{{"candidate", "platform", "at best", "with reconfiguration", "cycles to beat"}};
    auto bytes = [](const Json& value) { return value.is_null() ? "?" : shortBytes(value); };
    for (const Method& method : methods_) {
      if (rows.size() > kMostShown || (rows.size() > 1 && shareOf(method, "bytecodes") < kLeastShownShare)) continue;
      rows.push_back({method.name(), fmt::format("{:.1f}%", 100 * shareOf(method, "bytecodes")),
                      shortNumber(method.profiled["calls"]), bytes(method.perCall("reached_bytes")),
                      bytes(method.perCall("reread_bytes")), method.isCandidate() ? "-" : method.verdict()});
      for (size_t index = 0; method.isCandidate() && rows.size() <= 3 && index < platforms_.size(); index++) {
        const Bound& bound = method.bounds[index];
        bounds.push_back({index == 0 ? method.name() : "", platforms_[index].name, shortFactor(bound.speedUp()),
                          shortFactor(bound.speedUpWithReconfiguration()), shortNumber(bound.cyclesToBeat)});
      }
    }
    printTable("Methods, the candidates first. Time is modelled and includes callees; bytes are for each call.",
               "<>>>><", rows);
    printTable("The whole program's modelled speed-up with a perfect kernel, and what a real one must beat.", "<<>>>",
               bounds);
  }

 private:
  double nativeSeconds() const {
    return profile_["io_seconds"].get<double>() + profile_["library_seconds"].get<double>();
  }

  double shareOf(const Method& method, const char* key) const {
    return std::min(method.profiled[key].get<double>() / profile_["bytecodes"].get<double>(), 1.0);
  }

  Method assess(const Json& profiled) const {
    Method method;
    method.profiled = profiled;
    for (const hwbridge::Profile& platform : platforms_) {
      double gain = method.bounds.emplace_back(boundOf(profile_, profiled, platform)).speedUp(nativeSeconds());
      if (gain > method.gain) method.bestPlatform = method.bounds.size() - 1;
      method.gain = std::max(method.gain, gain);
    }
    return method;
  }

  std::string calleeWrappedBy(const Method& caller) const {
    for (const Method& callee : methods_) {
      std::string key = callee.profiled["name"].get<std::string>() + callee.profiled["descriptor"].get<std::string>();
      double share = caller.profiled["callees"].value(key, 0.0) / caller.profiled["bytecodes"].get<double>();
      if (callee.isFree() && share >= kWrappedShare && callee.savedShare() >= kWrappedSaving * caller.savedShare()) {
        return callee.name();
      }
    }
    return "";
  }

  Json describe(const Method& method) const {
    Json bounds = Json::array();
    for (size_t index = 0; index < platforms_.size(); index++) {
      const Bound& bound = method.bounds[index];
      bounds.push_back({{"platform", platforms_[index].name},
                        {"speed_up", bound.speedUp()},
                        {"speed_up_with_reconfiguration", bound.speedUpWithReconfiguration()},
                        {"cycles_to_beat", std::floor(bound.cyclesToBeat)}});
    }
    return {{"name", method.profiled["name"]},
            {"descriptor", method.profiled["descriptor"]},
            {"candidate", method.isCandidate()},
            {"verdict", method.verdict()},
            {"time_share", shareOf(method, "bytecodes")},
            {"self_share", shareOf(method, "own_bytecodes")},
            {"calls", method.profiled["calls"]},
            {"bytes_reached", method.perCall("reached_bytes")},
            {"bytes_reread", method.perCall("reread_bytes")},
            {"bytes_written", method.perCall("written_bytes")},
            {"bytes_new", method.perCall("new_bytes")},
            {"obstacles", method.obstacles()},
            {"reasons", method.profiled["obstacles"]},
            {"bounds", bounds}};
  }

  void recommend(const Method& method) {
    const Bound& bound = method.best();
    std::string summary = fmt::format(
        "Offload {}, which takes {:.0f}% of the modelled time. On {} the program can run at most {} as fast, and a "
        "kernel gains if a call takes it fewer than {} cycles.",
        method.name(), 100 * shareOf(method, "bytecodes"), platforms_[method.bestPlatform].name,
        shortFactor(bound.speedUp()), shortNumber(bound.cyclesToBeat));
    if (bound.speedUpWithReconfiguration() < 1) {
      summary += fmt::format(" Only a run {:.2g} times as long as this one could repay loading the kernel.",
                             bound.reconfigurationSeconds / (bound.secondsBefore - bound.secondsAfter));
    }
    if (!method.profiled["data"].is_null() && method.profiled["data"]["constant_bytes"] > 0) {
      exploration_.note(fmt::format("{} also reads {} from static fields, which its kernel must hold or be given.",
                                    method.name(), shortBytes(method.profiled["data"]["constant_bytes"])));
    }
    Words words{"vm", "kernel", "new", kernelNameFor(method.profiled["name"]), method.name()};
    if (target_.name.ends_with(".java")) words.push_back(target_.name);
    if (target_.name.ends_with(".java") ? target_.classPath.has_value() : !classPath_.empty()) {
      words.insert(words.end(), {"-cp", target_.name.ends_with(".java") ? *target_.classPath : classPath_});
    }
    exploration_.recommend(summary, shellWords(words), &exploration_.runs().front());
  }

  void adviseAgainst() {
    std::string summary = "Nothing is worth offloading. ";
    auto heaviest =
        std::ranges::max_element(methods_, {}, [&](const Method& each) { return shareOf(each, "own_bytecodes"); });
    if (heaviest == methods_.end()) {
      summary += "The program ran no method of its own.";
    } else if (nativeSeconds() > heaviest->best().secondsBefore) {
      bool isInputOutput = profile_["io_seconds"] > profile_["library_seconds"];
      summary += fmt::format("The program spends a measured {} in {}, beside a modelled {} of computing.",
                             shortSeconds(nativeSeconds()), isInputOutput ? "I/O" : "native libraries",
                             shortSeconds(heaviest->best().secondsBefore));
    } else if (methods_[0].isCandidate() && shareOf(methods_[0], "bytecodes") >= shareOf(*heaviest, "own_bytecodes")) {
      summary +=
          fmt::format("The best candidate, {}, takes {:.0f}% of the modelled time, and a perfect kernel gains only {}.",
                      methods_[0].name(), 100 * shareOf(methods_[0], "bytecodes"), shortFactor(methods_[0].gain));
    } else {
      summary += explain(*heaviest);
    }
    exploration_.recommend(summary, "", &exploration_.runs().front());
  }

  std::string explain(const Method& heaviest) const {
    double ownShare = shareOf(heaviest, "own_bytecodes");
    if (ownShare < 1 - 1 / kLeastWorthwhileGain) {
      return fmt::format(
          "The time is spread over many methods, or is spent in the JDK's: none of the program's has "
          "more than {:.0f}% in its own code.",
          std::ceil(100 * ownShare));
    }
    std::string text =
        fmt::format("{} spends {:.0f}% of the modelled time in its own code, but ", heaviest.name(), 100 * ownShare);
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
  std::vector<Method> methods_;
};

}  // namespace

std::unique_ptr<Study> studyCandidates(Exploration& exploration, const Target& target, const std::string& classPath) {
  return std::make_unique<Candidates>(exploration, target, classPath);
}

}  // namespace ferry::tools::explore
