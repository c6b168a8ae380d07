// One design as a Simulation. Verilator's files for it are compiled here as one unit, so its headers are read once.
#include "simulation.h"

// clang-format off
#include "sources.inc"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif
// clang-format on

namespace ferry::hwbridge {
namespace {

class Design final : public Simulation {
 public:
  explicit Design(const char* folder) : folder_(folder) {
    context_.threads(1);  // Else it starts a pool.
    context_.traceEverOn(VM_TRACE);
    enter();
    model_ = std::make_unique<Vkernel>(&context_, "kernel");
#define PORT(name, member, bits, isInput) ports_.push_back({name, &model_->member, bits, isInput});
#include "ports.inc"
    // Waves and $time show a clock of 100 MHz, whatever the platform's is.
    for (int exponent = -9; exponent > context_.timeprecision(); --exponent) halfPeriod_ *= 10;
  }

  // The model is taken apart through the thread's current context, whichever that is.
  ~Design() override { enter(); }

  const SimulatedPort* port(size_t index) const override { return index < ports_.size() ? &ports_[index] : nullptr; }

  void enter() override {
    Verilated::threadContextp(&context_);
    kernelFolder = folder_.c_str();
  }

  const char* evaluate() override {
    const char* reason = nullptr;
    try {
      // eval() also initialises, frees objects and empties a queue for threads. That costs a small design a quarter of
      // its time, so most evaluations go past it.
      if (VM_TRACE || evaluations_++ % 1024 == 0) {
        model_->eval();
      } else {
        Vkernel___024root___eval(model_->rootp);
      }
    } catch (const SimulationStopped& stopped) {
      stopped_ = stopped;
      reason = stopped_.reason;
    }
#if VM_TRACE
    if (waves_.isOpen()) waves_.dump(context_.time());
#endif
    context_.timeInc(halfPeriod_);
    return reason;
  }

#if VM_TRACE
  bool recordWaves(const char* file) override {
    model_->trace(&waves_, /*levels=*/99);
    waves_.open(file);
    return waves_.isOpen();
  }

  void leave() override { waves_.flush(); }
#else
  bool recordWaves(const char*) override { return false; }
  void leave() override {}
#endif

 private:
  std::string folder_;
  VerilatedContext context_;
  std::unique_ptr<Vkernel> model_;
#if VM_TRACE
  VerilatedVcdC waves_;
#endif
  std::vector<SimulatedPort> ports_;
  uint64_t halfPeriod_ = 5;
  uint64_t evaluations_ = 0;
  SimulationStopped stopped_;
};

}  // namespace

extern "C" __attribute__((visibility("default"))) Simulation* ferry_simulation(const char* folder) {
  return new Design(folder);
}

}  // namespace ferry::hwbridge
