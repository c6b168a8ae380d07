// The slots that the resource manager has granted to this process. Each holds one kernel, serves one call at a time,
// and has a modelled clock of its own.
//
// A process keeps a slot from call to call, so the manager hears nothing of a kernel that is in steady use. It gives
// the slot back once that has been idle for a while, or in exchange for one with another kernel.
#pragma once

#include <mutex>
#include <string>

#include "hwbridge/device/kernel.h"
#include "vm/threads/thread.h"

namespace ferry::hwbridge {

// `socket` is a daemon's, "none", or empty for the usual one if that is there. With no daemon the manager runs in this
// process. Returns the process's share of FPGA memory. Throws an InputError.
uint64_t joinManager(const std::string& socket);

// Of the whole run so far. It goes on no clock, so that every result can be given with and without it.
double reconfigurationSeconds();

// A kernel as the manager knows it.
struct KernelIdentity {
  explicit KernelIdentity(const KernelChoice& choice);

  std::string id;  // The same in every process.
  std::string name;
  std::string library;  // Of its plug-in, if it has one.
  std::string image;
};

struct HeldSlot;

// A slot with the kernel in it, for one call.
class SlotUse {
 public:
  enum class Eviction : uint8_t { Never, IfNeeded };

  SlotUse() = default;
  ~SlotUse() { giveBack(); }
  SlotUse(const SlotUse&) = delete;
  SlotUse& operator=(const SlotUse&) = delete;

  // May collect. If there is no slot, `refusal` says why.
  bool take(vm::Thread& thread, const KernelIdentity& kernel, Eviction eviction);
  bool isTaken() const { return slot_ != nullptr; }
  const std::string& refusal() const { return refusal_; }
  bool hasReconfigured() const { return hasReconfigured_; }
  BoardSlot where() const;
  std::string device() const;
  // On a real board, calls cannot overlap in wall time either. The thread must be blocked.
  std::unique_lock<std::mutex> awaitTurn() const;
  void giveBack();

  // Puts the finished call on the thread's clock, after any wait for the slot.
  void charge(const vm::Thread& thread, double seconds);
  // Has the manager recover the device, and returns what came of it. May collect.
  std::string reportFailure(vm::Thread& thread);

 private:
  HeldSlot* slot_ = nullptr;
  std::string refusal_;
  bool hasReconfigured_ = false;
};

}  // namespace ferry::hwbridge
