// The memory that the VM shares with an emulator, and the taking of turns with it.
//
// Invariant: only the side whose turn it is touches the message and the data. A kernel's wild pointer can break that,
// so the VM copies a message before it checks it, and takes no pointer from here.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "hwbridge/device/runaway.h"
#include "hwbridge/plugin/device.h"
#include "vm/os/file_descriptor.h"

namespace ferry::hwbridge {

enum class Side : uint32_t { Emulator, Vm };

// The VM sends only Open, Run and Reply.
enum class MessageKind : uint32_t {
  Open,   // The data is the manifest.
  Run,    // The data is the call's values.
  Reply,  // To each of the next five, which are FerryHost's functions.
  Read,
  Write,
  WriteWithStrobes,
  Describe,
  Fail,
  Done,    // Ends Open or Run.
  GiveUp,  // Ends either for good. The data is the reason.
};

struct Message {
  MessageKind kind;
  FerryBurst burst = {};  // Only `bytes` serves a text, and only `address` serves Describe.
  uint64_t value = 0;     // What the host's function returned, or the call's result.
  uint64_t cycles = 0;    // The budget in Run, and what was spent in Done.
};

// One side's view.
class Mailbox {
 public:
  static constexpr size_t kDataBytes = size_t{1} << 20;

  // The next two throw a std::system_error.
  static os::FileDescriptor newMemory();
  Mailbox(Side side, int memory);
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  Message message() const;
  uint8_t* data() const;
  uint8_t* strobes() const;
  std::string text(const Message& message) const;
  Progress& progress() const;

  // Each gives the turn to the other side.
  void send(const Message& message);
  void send(MessageKind kind, std::string_view text);

  // Each returns whether this side has the turn. Waking a process takes as long as a thousand cycles of a small design,
  // so a side spins for a moment before it sleeps.
  bool spin();
  bool sleep(std::chrono::milliseconds timeout);

 private:
  struct Shared;

  bool hasTurn() const;

  Side side_;
  Side other_;
  Shared* shared_;
  unsigned spinsToSkip_ = 0;
  unsigned backoff_ = 0;  // How many spins the next failure skips.
};

}  // namespace ferry::hwbridge
