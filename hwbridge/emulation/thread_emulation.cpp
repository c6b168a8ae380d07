// Runs a design on the calling thread, under the watchdog, or a model that needs none.
#include <tuple>

#include "hwbridge/emulation/emulation.h"
#include "hwbridge/emulation/watchdog.h"

namespace ferry::hwbridge {
namespace {

class ThreadEmulation final : public ContainedEmulation {
 public:
  explicit ThreadEmulation(const OwnKernel& kernel)
      : emulation_(emulateRtl(kernel, kernel.stress, progress_)),
        code_(findSymbol(kernel.imagePath, "ferry_simulation")) {}

  void run(FerryCall& call, Patience patience) override {
    if (runWatched([&] { emulation_->run(call); }, code_, progress_, patience)) return;
    std::ignore = emulation_.release();  // It may be in any state. A kernel is given up after a few of these.
    throw Hang{patience.at(progress_)};
  }

 private:
  Progress progress_;
  std::unique_ptr<Emulation> emulation_;
  void* code_;
};

class TrustedModel final : public ContainedEmulation {
 public:
  explicit TrustedModel(const OwnKernel& kernel) : emulation_(emulateModel(kernel, progress_)) {}

  void run(FerryCall& call, Patience /*patience*/) override { emulation_->run(call); }

 private:
  Progress progress_;
  std::unique_ptr<Emulation> emulation_;
};

}  // namespace

std::unique_ptr<ContainedEmulation> emulateInThread(const OwnKernel& kernel, Implementation implementation) {
  if (implementation == Implementation::Model) return std::make_unique<TrustedModel>(kernel);
  return std::make_unique<ThreadEmulation>(kernel);
}

}  // namespace ferry::hwbridge
