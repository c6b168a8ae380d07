#include "hwbridge/emulation/mailbox.h"

#include <immintrin.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

namespace ferry::hwbridge {
namespace {

using namespace std::chrono_literals;

constexpr size_t kCacheLineBytes = 64;
constexpr auto kLongestSpin = 250us;
constexpr int kSpinsPerClockReading = 32;
constexpr unsigned kLongestBackoff = 255;

size_t indexOf(Side side) { return static_cast<size_t>(side); }

[[noreturn]] void throwErrno(const char* what) { throw std::system_error(errno, std::generic_category(), what); }

}  // namespace

// It starts as zeros. What one side spins on shares no cache line with what the other writes in between.
struct Mailbox::Shared {
  alignas(kCacheLineBytes) std::atomic<Side> turn;
  Message message;
  alignas(kCacheLineBytes) std::atomic<uint32_t> isAsleep[2];
  std::atomic<int> lastProcessor[2];
  alignas(kCacheLineBytes) Progress progress;
  alignas(kCacheLineBytes) uint8_t data[kDataBytes];
  uint8_t strobes[kDataBytes];
};

os::FileDescriptor Mailbox::newMemory() {
  os::FileDescriptor memory(memfd_create("ferry-mailbox", MFD_CLOEXEC));
  if (!memory.isOpen() || ftruncate(memory.get(), sizeof(Shared)) != 0) throwErrno("no shared memory");
  return memory;
}

Mailbox::Mailbox(Side side, int memory) : side_(side), other_(side == Side::Vm ? Side::Emulator : Side::Vm) {
  void* address = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
  if (address == MAP_FAILED) throwErrno("no shared memory");
  shared_ = static_cast<Shared*>(address);
}

Mailbox::~Mailbox() { munmap(shared_, sizeof(Shared)); }

Message Mailbox::message() const { return shared_->message; }

uint8_t* Mailbox::data() const { return shared_->data; }

uint8_t* Mailbox::strobes() const { return shared_->strobes; }

std::string Mailbox::text(const Message& message) const {
  return {data(), data() + std::min<size_t>(message.burst.bytes, kDataBytes)};
}

Progress& Mailbox::progress() const { return shared_->progress; }

bool Mailbox::hasTurn() const { return shared_->turn == side_; }

// A sleeper says so before it looks at the turn, and a sender looks for a sleeper after it gives the turn. So one of
// them sees the other.
void Mailbox::send(const Message& message) {
  std::atomic<int>& lastProcessor = shared_->lastProcessor[indexOf(side_)];
  if (int processor = sched_getcpu(); lastProcessor != processor) lastProcessor = processor;
  shared_->message = message;
  shared_->turn = other_;
  if (shared_->isAsleep[indexOf(other_)] != 0) syscall(SYS_futex, &shared_->turn, FUTEX_WAKE, 1);
}

void Mailbox::send(MessageKind kind, std::string_view text) {
  Message message{kind};
  message.burst.bytes = text.copy(reinterpret_cast<char*>(data()), kDataBytes);
  send(message);
}

bool Mailbox::spin() {
  // On the other side's processor, spinning would only keep it from answering.
  if (shared_->lastProcessor[indexOf(other_)] == sched_getcpu()) return hasTurn();
  if (spinsToSkip_ != 0) {
    --spinsToSkip_;
    return hasTurn();
  }
  auto deadline = std::chrono::steady_clock::now() + kLongestSpin;
  do {
    for (int count = 0; count < kSpinsPerClockReading; ++count) {
      if (hasTurn()) {
        backoff_ /= 2;
        return true;
      }
      _mm_pause();
    }
  } while (std::chrono::steady_clock::now() < deadline);
  // On a busy machine the other side often has no processor, and spinning takes one from those who could use it.
  spinsToSkip_ = backoff_;
  backoff_ = std::min(4 * backoff_ + 1, kLongestBackoff);
  return false;
}

// The futex is shared between processes, which the VM's own are not.
bool Mailbox::sleep(std::chrono::milliseconds timeout) {
  timespec interval{timeout / 1s, timeout % 1s / 1ns};
  shared_->isAsleep[indexOf(side_)] = 1;
  if (Side turn = shared_->turn; turn != side_) syscall(SYS_futex, &shared_->turn, FUTEX_WAIT, turn, &interval);
  shared_->isAsleep[indexOf(side_)] = 0;
  return hasTurn();
}

}  // namespace ferry::hwbridge
