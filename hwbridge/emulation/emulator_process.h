// The VM's hold on one emulator: the child process that runs a kernel's RTL or C model.
//
// Invariant: the process, and all that it has started, ends with this object. If the VM ends first, however it does,
// the emulator sees its socket close and ends itself.
#pragma once

#include <chrono>
#include <optional>

#include "hwbridge/emulation/mailbox.h"
#include "hwbridge/toolchain/tool.h"
#include "vm/os/child_process.h"

namespace ferry::hwbridge {

// Where an emulator finds its mailbox, and a socket that carries nothing but closes when either side has gone.
constexpr int kEmulatorMemory = 0;
constexpr int kEmulatorSocket = 3;
// How long an emulator may take to end once its socket has closed.
constexpr int kEmulatorGraceSeconds = 1;

class EmulatorProcess {
 public:
  // Sends Open. Throws a std::system_error.
  EmulatorProcess(const Command& command, std::string_view manifestText);
  EmulatorProcess(const EmulatorProcess&) = delete;
  EmulatorProcess& operator=(const EmulatorProcess&) = delete;
  ~EmulatorProcess();

  // For a VM that is about to exit, so that it leaves nothing for the system to clear up. A thread that then needs an
  // emulator waits for good.
  static void endAll();

  Mailbox& mailbox() { return *mailbox_; }

  enum class Wait : uint8_t { Answered, Ended, Hung };
  // It has hung if it spends `patience` without progress. Time in which others have the processor, or in which it is
  // stopped, is not spent.
  Wait await(Patience patience);
  // After Wait::Ended. It completes "the C model ...".
  std::string describeEnd() const;

 private:
  void end();
  bool hasEnded();
  std::chrono::nanoseconds processorTime() const;
  bool isAsleep() const;

  os::FileDescriptor socket_;
  std::optional<Mailbox> mailbox_;
  std::optional<os::ChildProcess> child_;
};

}  // namespace ferry::hwbridge
