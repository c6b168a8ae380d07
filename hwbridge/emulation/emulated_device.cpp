// The devices for RTL and for C models: where a kernel runs, how long it may take, and when it is given up.
//
// A C model can write anywhere, so it runs in a child process unless its manifest vouches for it. Synthesizable RTL can
// only loop or print, and may reach memory in every cycle, so it stays on the calling thread.
//
// Invariant: every call ends with a result or a fault. An instance that has crashed or hung is replaced at the next.
#include <algorithm>

#include "hwbridge/device/host.h"
#include "hwbridge/emulation/emulation.h"
#include "hwbridge/toolchain/build.h"

namespace ferry::hwbridge {
namespace {

using std::chrono::milliseconds;
using namespace std::chrono_literals;

// A cycle of even a very large design takes milliseconds. Its initial blocks may fill large memories.
constexpr milliseconds kCyclePatience = 2s;
constexpr milliseconds kStartPatience = 10s;
// A model may do all its work between two accesses, so it gets more for each cycle of its formula.
constexpr milliseconds kModelPatience = 10s;
constexpr uint64_t kFormulaCyclesPerMilli = 1000;

// A call that runs away costs seconds, so a kernel that keeps doing so is given up. So does spending a large budget.
constexpr int kMostRunawaysInARow = 3;
constexpr int kMostRunaways = 10;
constexpr uint64_t kLargeBudgetCycles = 50'000'000;

template <Implementation kImplementation>
class EmulatedInstance {
 public:
  explicit EmulatedInstance(const FerryKernel& kernel) : kernel_(static_cast<const OwnKernel&>(kernel)) {
    Manifest manifest = Manifest::parse(kernel.manifestText, kernel.manifestPath);
    if (auto millis = kIsRtl ? manifest.rtl->timeoutMillis : manifest.model->timeoutMillis) timeout_.emplace(*millis);
    // A process also writes out its waves when the design hangs or the VM is killed.
    needsProcess_ = kIsRtl ? kernel.wavesPath != nullptr ||
                                 std::filesystem::exists(
                                     BuiltKernel{std::filesystem::path(kernel.imagePath).parent_path()}.hazardMark())
                           : !manifest.model->isInProcess;
    try {
      open();
    } catch (const Hang&) {
      refuse("{} hangs while it is loaded", kernel.name);
    }
    kernel_.wavesPath = nullptr;  // The waves end with the first fault.
  }

  void run(FerryCall& call) {
    if (runawaysInARow_ == kMostRunawaysInARow || runaways_ == kMostRunaways) {
      call.host->fail(call.host, fmt::format("it is given up after {} calls that did not end", runaways_).c_str());
      return;
    }
    bool ranAway = runsAway(static_cast<OwnCall&>(call));
    runaways_ += ranAway ? 1 : 0;
    runawaysInARow_ = ranAway ? runawaysInARow_ + 1 : 0;
  }

 private:
  static constexpr bool kIsRtl = kImplementation == Implementation::Rtl;

  void open() {
    milliseconds patience = std::max(kStartPatience, timeout_.value_or(0s));
    emulation_ = needsProcess_ ? emulateInProcess(kernel_, kImplementation, {patience, patience})
                               : emulateInThread(kernel_, kImplementation);
  }

  bool runsAway(OwnCall& call) {
    try {
      if (!emulation_) open();
      emulation_->run(call, patienceFor(call));
      return kIsRtl && call.cycles > std::max(call.cycleBudget, kLargeBudgetCycles);
    } catch (const Hang& hang) {
      abandon(call, describe(hang));
      return true;
    } catch (const Runaway& runaway) {
      abandon(call, runaway.what());
      return true;
    } catch (const std::exception& fault) {
      abandon(call, fault.what());
      return false;
    }
  }

  void abandon(FerryCall& call, const std::string& reason) {
    call.host->fail(call.host, reason.c_str());
    emulation_.reset();
  }

  Patience patienceFor(const OwnCall& call) const {
    if (timeout_) return {*timeout_, *timeout_};
    if (kIsRtl) return {kCyclePatience, kStartPatience};
    milliseconds more(std::min<uint64_t>(call.formulaCycles / kFormulaCyclesPerMilli, INT32_MAX));
    return {kModelPatience + more, kModelPatience + more};
  }

  static std::string describe(const Hang& hang) {
    return fmt::format(
        "{} {:g} s, as in an endless loop; if it is only slow, raise `timeout_ms` in [{}]",
        kIsRtl ? "one cycle of the RTL has not ended after" : "the C model has neither returned nor touched memory for",
        std::chrono::duration<double>(hang.waited).count(), nameOf(kImplementation));
  }

  OwnKernel kernel_;
  std::optional<milliseconds> timeout_;
  bool needsProcess_;
  std::unique_ptr<ContainedEmulation> emulation_;
  int runaways_ = 0;
  int runawaysInARow_ = 0;
};

}  // namespace

const FerryDevice& rtlDevice() {
  static constexpr FerryDevice kDevice = deviceOf<EmulatedInstance<Implementation::Rtl>>("Verilator");
  return kDevice;
}

const FerryDevice& modelDevice() {
  static constexpr FerryDevice kDevice = deviceOf<EmulatedInstance<Implementation::Model>>("C model");
  return kDevice;
}

}  // namespace ferry::hwbridge
