// Runs RTL and C models in a child process, the emulator, and serves its requests for memory.
//
// Invariant: whatever a kernel does there, its call ends with a result or a fault, and the VM's memory changes only
// through the host. An emulator that has crashed or hung is replaced at the next call.
#include <algorithm>
#include <system_error>

#include "hwbridge/device/devices.h"
#include "hwbridge/device/emulator_process.h"
#include "hwbridge/device/host.h"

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

// A call that runs away costs seconds, so a kernel that keeps doing so is given up.
constexpr int kMostRunawaysInARow = 3;
constexpr int kMostRunaways = 10;
// A design has stalled if it spends so many cycles at the end of its budget without touching memory.
constexpr uint64_t kStalledCycles = 50'000'000;

template <Implementation kImplementation>
class EmulatedInstance {
 public:
  explicit EmulatedInstance(const FerryKernel& kernel)
      : manifestText_(kernel.manifestText),
        valueCount_(kernel.valueCount),
        command_{static_cast<const OwnKernel&>(kernel).root / "lib/ferry-emulator",
                 nameOf(kImplementation),
                 kernel.manifestPath,
                 kernel.imagePath,
                 std::string(kernel.valueTypes, kernel.valueTypes + kernel.valueCount),
                 std::string(1, kernel.resultType)} {
    Manifest manifest = Manifest::parse(manifestText_, kernel.manifestPath);
    if (auto millis = kIsRtl ? manifest.rtl->timeoutMillis : manifest.model->timeoutMillis) timeout_.emplace(*millis);
    // Only the first emulator records waves, so that they end with the first fault.
    start(kernel.wavesPath != nullptr ? command_ + Command{kernel.wavesPath} : command_);
  }

  void run(FerryCall& call) {
    if (runawaysInARow_ == kMostRunawaysInARow || runaways_ == kMostRunaways) {
      std::string reason = fmt::format("it is given up after {} calls that did not end", runaways_);
      call.host->fail(call.host, reason.c_str());
      return;
    }
    int runawaysBefore = runaways_;
    try {
      if (!process_) start(command_);
      serve(static_cast<OwnCall&>(call));
    } catch (const KernelFault& fault) {
      call.host->fail(call.host, fault.what());
      process_.reset();
    }
    runawaysInARow_ = runaways_ == runawaysBefore ? 0 : runawaysInARow_ + 1;
  }

 private:
  static constexpr bool kIsRtl = kImplementation == Implementation::Rtl;
  static constexpr const char* kSubject = kIsRtl ? "the simulation" : "the C model";

  void start(const Command& command) {
    try {
      process_.emplace(command, manifestText_);
    } catch (const std::system_error& error) {
      throw KernelFault(fmt::format("cannot start a process for {}: {}", kSubject, error.what()));
    }
    await(std::max(kStartPatience, timeout_.value_or(0s)));
  }

  milliseconds patienceFor(const OwnCall& call) const {
    if (timeout_) return *timeout_;
    if (kIsRtl) return kCyclePatience;
    return kModelPatience + milliseconds(std::min<uint64_t>(call.formulaCycles / kFormulaCyclesPerMilli, INT32_MAX));
  }

  Message await(milliseconds patience) {
    using Wait = EmulatorProcess::Wait;
    Wait outcome = process_->await(patience);
    // Until it has taken a step, a design is still in its initial blocks.
    if (outcome == Wait::Hung && !timeout_ && patience < kStartPatience && process_->mailbox().progress().steps() == 0) {
      outcome = process_->await(kStartPatience - patience);
      patience = kStartPatience;
    }
    if (outcome == Wait::Ended) throw KernelFault(fmt::format("{} {}", kSubject, process_->describeEnd()));
    if (outcome == Wait::Hung) {
      ++runaways_;
      throw KernelFault(fmt::format("{} {:g} s, as in an endless loop; if it is only slow, raise `timeout_ms` in [{}]",
                                    kIsRtl ? "one cycle of the RTL has not ended after"
                                           : "the C model has neither returned nor touched memory for",
                                    std::chrono::duration<double>(patience).count(), nameOf(kImplementation)));
    }
    Message message = process_->mailbox().message();
    if (message.kind == MessageKind::GiveUp) {
      ++runaways_;
      throw KernelFault(process_->mailbox().text(message));
    }
    return message;
  }

  void serve(OwnCall& call) {
    Mailbox& mailbox = process_->mailbox();
    std::copy_n(call.values, valueCount_, reinterpret_cast<uint64_t*>(mailbox.data()));
    mailbox.send({.kind = MessageKind::Run, .cycles = call.cycleBudget});
    milliseconds patience = patienceFor(call);
    uint64_t lastAccessCycle = 0;
    Message message = await(patience);
    for (; message.kind != MessageKind::Done; message = await(patience)) {
      if (message.kind != MessageKind::Fail) lastAccessCycle = message.burst.cycle;
      mailbox.send({.kind = MessageKind::Reply, .value = static_cast<uint64_t>(answer(message, *call.host))});
    }
    call.result = message.value;
    call.cycles = message.cycles;
    if (kIsRtl && call.cycles > call.cycleBudget && call.cycles - lastAccessCycle > kStalledCycles) ++runaways_;
  }

  int64_t answer(const Message& request, FerryHost& host) {
    Mailbox& mailbox = process_->mailbox();
    const FerryBurst& burst = request.burst;
    if (burst.bytes <= Mailbox::kDataBytes) {
      switch (request.kind) {
        case MessageKind::Read: return host.read(&host, &burst, mailbox.data());
        case MessageKind::Write: return host.write(&host, &burst, mailbox.data(), nullptr);
        case MessageKind::WriteWithStrobes: return host.write(&host, &burst, mailbox.data(), mailbox.strobes());
        case MessageKind::Describe:
          return host.describe(&host, burst.address, reinterpret_cast<FerryArray*>(mailbox.data()));
        case MessageKind::Fail: host.fail(&host, mailbox.text(request).c_str()); return FERRY_OK;
        default: break;
      }
    }
    throw KernelFault(fmt::format("{} has overwritten memory that is not its own", kSubject));
  }

  std::string manifestText_;
  size_t valueCount_;
  Command command_;
  std::optional<milliseconds> timeout_;
  std::optional<EmulatorProcess> process_;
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
