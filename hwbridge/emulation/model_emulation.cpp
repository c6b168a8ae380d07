// Calls a C model through libffi. It counts only the cycles that the model waits or spends; Kernel adds the formula's.
//
// Invariant: a fault leaves the model by longjmp, so no frame between run() and the jump has a destructor to run.
#include <algorithm>
#include <csetjmp>
#include <cstdlib>
#include <vector>

#include "hwbridge/device/devices.h"
#include "hwbridge/device/ffi_types.h"
#include "hwbridge/device/host.h"
#include "hwbridge/emulation/emulation.h"
#include "hwbridge/plugin/model.h"

namespace ferry::hwbridge {
namespace {

// The most that AXI4 allows. The bursts of one access are all in flight together.
constexpr size_t kBurstBytes = 4096;
constexpr size_t kMostKeptBytes = 64 << 20;

static_assert(FERRY_UNTIMED == kUntimedCycle);

class ModelInstance final : public Emulation, private FerryModel {
 public:
  ModelInstance(const FerryKernel& kernel, Progress& progress)
      : FerryModel{sizeof(FerryModel), readFor,       writeFor, allocateFor, spendFor, failFor,
                   readBurstFor,       writeBurstFor, keepFor},
        progress_(progress),
        arguments_(kernel.valueCount + 1) {
    CModel model = *Manifest::parse(kernel.manifestText, kernel.manifestPath).model;
    const Mention& function = model.function;
    isPacked_ = model.isPacked;
    function_ = findSymbol(kernel.imagePath, function.name.c_str());
    if (function_ == nullptr)
      function.place.refuse("the model's sources define no function `{}`, or it is static", function.name);
    types_.push_back(&ffi_type_pointer);
    for (size_t index = 0; index < kernel.valueCount; ++index) types_.push_back(ffiTypeOf(kernel.valueTypes[index]));
    ffi_prep_cif(&interface_, FFI_DEFAULT_ABI, types_.size(), ffiTypeOf(kernel.resultType), types_.data());
  }

  void run(FerryCall& call) override {
    call_ = &call;
    FerryModel* self = this;
    arguments_[0] = &self;
    // A narrow value is the first bytes of its 64 bits.
    for (size_t index = 1; index < arguments_.size(); ++index)
      arguments_[index] = const_cast<uint64_t*>(&call.values[index - 1]);
    if (setjmp(escape_) == 0) {
      if (isPacked_) {
        call.result = reinterpret_cast<PackedFunction*>(function_)(this, call.values);
      } else {
        ffi_call(&interface_, FFI_FN(function_), &call.result, arguments_.data());
      }
    }
    for (void* block : blocks_) std::free(block);
    blocks_.clear();
  }

 private:
  using PackedFunction = uint64_t(FerryModel*, const uint64_t*);

  static ModelInstance& of(FerryModel* model) { return *static_cast<ModelInstance*>(model); }

  template <typename Ask>
  void transfer(FerryAddress address, size_t bytes, Ask ask) {
    int64_t wait = 0;
    for (size_t done = 0; done < bytes; done += kBurstBytes) {
      FerryBurst burst{address + done, static_cast<uint32_t>(std::min(kBurstBytes, bytes - done)), 0, call_->cycles};
      int64_t cycles = ask(call_->host, burst, done);
      if (cycles == FERRY_FAULT) std::longjmp(escape_, 1);
      wait = std::max(wait, cycles);
    }
    spendFor(this, std::max<int64_t>(wait, bytes != 0 ? 1 : 0));
  }

  static void readFor(FerryModel* model, FerryAddress address, void* data, size_t bytes) {
    of(model).transfer(address, bytes, [&](FerryHost* host, const FerryBurst& burst, size_t done) {
      return host->read(host, &burst, static_cast<char*>(data) + done);
    });
  }

  static void writeFor(FerryModel* model, FerryAddress address, const void* data, size_t bytes) {
    of(model).transfer(address, bytes, [&](FerryHost* host, const FerryBurst& burst, size_t done) {
      return host->write(host, &burst, static_cast<const char*>(data) + done, nullptr);
    });
  }

  template <typename Ask>
  uint64_t pass(const FerryBurst& burst, Ask ask) {
    if (burst.bytes > FERRY_LONGEST_BURST) failFor(this, "the model asked for a burst of more than 1 MiB");
    int64_t cycles = ask(call_->host);
    if (cycles == FERRY_FAULT) std::longjmp(escape_, 1);
    progress_.advance();
    return cycles;
  }

  static uint64_t readBurstFor(FerryModel* model, const FerryBurst* burst, void* data) {
    return of(model).pass(*burst, [&](FerryHost* host) { return host->read(host, burst, data); });
  }

  static uint64_t writeBurstFor(FerryModel* model, const FerryBurst* burst, const void* data, const uint8_t* strobes) {
    return of(model).pass(*burst, [&](FerryHost* host) { return host->write(host, burst, data, strobes); });
  }

  static void* keepFor(FerryModel* model, size_t bytes) {
    if (bytes > kMostKeptBytes) failFor(model, "the model asked to keep more than 64 MiB");
    std::vector<std::byte>& kept = of(model).kept_;
    kept.resize(std::max({kept.size(), bytes, size_t{1}}));
    return kept.data();
  }

  static void* allocateFor(FerryModel* model, size_t bytes) {
    void* block = std::calloc(std::max<size_t>(bytes, 1), 1);
    if (block == nullptr) failFor(model, "the model asked for more working memory than there is");
    of(model).blocks_.push_back(block);
    return block;
  }

  static void spendFor(FerryModel* model, uint64_t cycles) {
    FerryCall& call = *of(model).call_;
    if (cycles != 0) of(model).progress_.advance();
    call.cycles += std::min(cycles, call.cycleBudget - call.cycles + 1);
    if (call.cycles > call.cycleBudget) std::longjmp(of(model).escape_, 1);
  }

  [[noreturn]] static void failFor(FerryModel* model, const char* reason) {
    FerryHost* host = of(model).call_->host;
    host->fail(host, reason);
    std::longjmp(of(model).escape_, 1);
  }

  Progress& progress_;
  void* function_;
  bool isPacked_;
  ffi_cif interface_;
  std::vector<ffi_type*> types_;
  std::vector<void*> arguments_;
  std::vector<void*> blocks_;
  std::vector<std::byte> kept_;
  FerryCall* call_ = nullptr;
  std::jmp_buf escape_;
};

}  // namespace

std::unique_ptr<Emulation> emulateModel(const FerryKernel& kernel, Progress& progress) {
  return std::make_unique<ModelInstance>(kernel, progress);
}

}  // namespace ferry::hwbridge
