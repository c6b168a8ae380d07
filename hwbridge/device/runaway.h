// How a kernel that runs away is told from one that is only slow or talkative.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <stdexcept>

namespace ferry::hwbridge {

// Counts the steps that a kernel takes. A design takes one into each evaluation and one out of it, and a model takes
// one whenever it waits or spends cycles.
class Progress {
 public:
  // There is one writer, so this needs no locked instruction.
  void advance() { steps_.store(steps() + 1, std::memory_order_relaxed); }
  void restart() { steps_ = 0; }

  uint64_t steps() const { return steps_.load(std::memory_order_relaxed); }
  bool isEvaluating() const { return steps() % 2 == 1; }
  bool isInFirstEvaluation() const { return steps() == 1; }

 private:
  std::atomic<uint64_t> steps_ = 0;
};

// How long a kernel may go without a step.
struct Patience {
  std::chrono::milliseconds usual;
  std::chrono::milliseconds first;  // For a design's first evaluation, which runs its initial blocks.

  std::chrono::milliseconds at(const Progress& progress) const {
    return progress.isInFirstEvaluation() ? first : usual;
  }
};

// Ends a call that would not end by itself. The instance that ran it is not used again.
class Runaway : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Counts what a kernel prints in one call.
class PrintLimit {
 public:
  static constexpr const char* kReason = "it has printed more than 4 MiB in one call";

  void beginCall() { bytes_ = 0; }
  bool allows(size_t bytes) { return (bytes_ += bytes) <= kMostBytes; }

 private:
  static constexpr size_t kMostBytes = 4 << 20;

  size_t bytes_ = 0;
};

}  // namespace ferry::hwbridge
