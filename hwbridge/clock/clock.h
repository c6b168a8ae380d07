// Modelled time. It comes from counts and the platform's profile, never from the machine that runs the emulation.
//
// Each thread has a clock. Waiting for another thread, or for a slot of the FPGA, advances it to that one's time.
// Invariant: for one application thread, its readings are the same in every tier.
#pragma once

#include <optional>

#include "hwbridge/manifest/profile.h"
#include "vm/threads/thread.h"

namespace ferry::hwbridge {

// All that takes modelled time, but for running bytecodes and waiting.
enum class Activity : uint8_t { Kernel, RemoteAccess, Migration, Native };

// Fixed before the runtime starts.
const Profile& profile();
void setProfile(Profile chosen);

// What that work takes, with all data on the host.
double hostSeconds(const gc::Counts& counts);

// These are about the calling thread.
double modelledSeconds(const vm::Thread& thread);
void spend(Activity activity, double seconds);
// For work that was done off the clock, and counts after all.
void addCounts(vm::Thread& thread, const gc::Counts& counts);
void advanceTo(const vm::Thread& thread, double seconds);
// Also backwards: for a thread that has waited for the emulation, which says nothing about the modelled machine.
void setClock(const vm::Thread& thread, double seconds);
// The part of its time in which the thread has kept a processor busy.
double busySeconds(const vm::Thread& thread);

// Only the program's threads have a say in the totals. The JDK's own run at times that no count decides.
void startClock(vm::Thread& thread, double seconds);
bool hasClock();
void stopClock(const vm::Thread& thread);
// Changes whenever another of the program's threads on this node has run. Nothing while one is running.
std::optional<uint64_t> progressOfOtherThreads();
// The latest clock is the run's modelled time.
void reportClocks();

// What the thread does meanwhile is not part of the modelled run. An object that moves meanwhile is still paid for.
class OffTheClock {
 public:
  explicit OffTheClock(vm::Thread& thread);
  ~OffTheClock();
  OffTheClock(const OffTheClock&) = delete;
  OffTheClock& operator=(const OffTheClock&) = delete;

  static bool isActive();
  // What the thread has done since.
  gc::Counts counted() const;

 private:
  vm::Thread& thread_;
  gc::Counts counts_;
  bool wasPaused_;
};

}  // namespace ferry::hwbridge
