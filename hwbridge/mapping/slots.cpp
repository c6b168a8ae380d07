#include "hwbridge/mapping/slots.h"

#include <unistd.h>

#include <algorithm>
#include <list>
#include <map>
#include <thread>

#include "hwbridge/clock/clock.h"
#include "hwbridge/manager/resource_manager.h"
#include "vm/support/events.h"
#include "vm/support/stats.h"

namespace ferry::hwbridge {

struct HeldSlot {
  std::string number;
  std::string kernelId;  // Empty once the slot is no longer ours.
  std::string library;
  std::string device;
  std::string address;
  uint32_t index = 0;
  int callsInFlight = 0;
  bool wasUsed = true;  // Since the last look for idle slots.
  double freeAtSeconds = 0;
  std::mutex turn;
};

namespace {

using namespace std::chrono_literals;
using WallClock = std::chrono::steady_clock;

constexpr auto kJoinPatience = 5s;
constexpr auto kPatience = 60s;  // The manager may be programming a board.
// A daemon that has refused is not asked again at every call.
constexpr auto kRetryDelay = 10ms;

vm::Counter reconfigurations{"hw", "reconfigurations"};
vm::Measure reconfiguring{"hw", "reconfiguration_seconds"};
vm::Counter deviceErrors{"hw", "device_errors"};
vm::Counter managerRequests{"hw", "manager_requests"};
vm::Counter memoryShare{"hw", "fpga_memory_share_bytes"};

// Invariant: a request to the manager may take a minute, so only blocked threads take `requestMutex_`, and nobody
// waits for the manager while holding `slotMutex`, which running threads take too.
class Client {
 public:
  uint64_t join(const std::string& socket) {
    if (socket != "none") findDaemon(socket);
    if (!daemon_) own_.emplace(DeviceList{{DeviceDescription::emulating(profile())}});
    std::optional<uint64_t> share = greet();
    if (!share) refuse("the manager at {} does not answer; restart it, or use --manager=none", socket_.string());
    if (daemon_) std::thread([this] { runBackgroundWork(); }).detach();
    return *share;
  }

  // The best is an idle slot with the kernel, then one that costs nobody theirs, then a wait for the kernel.
  HeldSlot* take(const KernelIdentity& kernel, bool mayEvict, double now, bool& reconfigures, std::string& refusal) {
    if (HeldSlot* idle = takeIdle(kernel, now)) return idle;
    std::scoped_lock request(requestMutex_);
    if (HeldSlot* idle = takeIdle(kernel, now)) return idle;
    if (HeldSlot* fresh = acquire(kernel, mayEvict && !holds(kernel), reconfigures, refusal)) return fresh;
    std::scoped_lock lock(slotMutex);
    HeldSlot* busy = leastBusy(kernel);
    if (busy != nullptr) busy->callsInFlight++;
    return busy;
  }

  std::string reportFailure(HeldSlot& failed) {
    std::scoped_lock request(requestMutex_);
    if (disown(failed).empty()) return "the manager knows";
    std::optional<Message> reply = ask({"failed", failed.number}, kPatience);
    // A recovery empties the board's other slots too.
    releaseIdle([&](const HeldSlot& slot) { return slot.library == failed.library && slot.address == failed.address; });
    return reply && reply->size() == 1 ? reply->front() : "there is no manager to recover it";
  }

  // Guards the list of slots and each HeldSlot. Which kernel a slot holds changes only under both mutexes.
  std::mutex slotMutex;

 private:
  struct Refusal {
    WallClock::time_point until;
    std::string reason;
  };

  void findDaemon(const std::string& socket) {
    try {
      socket_ = socket.empty() ? defaultManagerSocket() : std::filesystem::absolute(socket);
      daemon_ = Connection::open(socket_);
    } catch (const InputError&) {
      if (!socket.empty()) throw;
      return;  // No daemon can be there either.
    }
    if (daemon_) return;
    if (!socket.empty()) refuse("no manager listens on {}; start one with `vm manager`", socket);
    if (std::error_code ignored; std::filesystem::exists(socket_, ignored)) {
      fmt::print(stderr,
                 "vm: warning: {} is stale, so this VM manages its own device; restart `vm manager`, or remove it\n",
                 socket_.string());
    }
  }

  std::optional<uint64_t> greet() {
    auto reply = ask({"join", std::to_string(static_cast<uint64_t>(profile().fpgaMemoryBytes))}, kJoinPatience);
    if (!reply || reply->size() != 2) return std::nullopt;
    idleTime_ = std::chrono::milliseconds(numberIn((*reply)[1]));
    return numberIn(reply->front());
  }

  // The words after `ok`. Anything else means that the daemon is lost.
  std::optional<Message> ask(const Message& request, std::chrono::seconds patience) {
    if (!own_ && !daemon_) return std::nullopt;
    managerRequests.add();
    if (own_) return own_->answer({0, getpid()}, request);
    try {
      std::optional<Message> reply = daemon_->ask(request, patience);
      if (reply && reply->front() == "ok") return Message(reply->begin() + 1, reply->end());
    } catch (const InputError& error) {
      fmt::print(stderr, "vm: warning: the manager's reply is a {}\n", error.what());
    }
    loseDaemon();
    return std::nullopt;
  }

  // Nobody else can be granted our slots now, but which others are free cannot be known.
  void loseDaemon() {
    daemon_.reset();
    if (idleTime_ == 0ms) return;
    fmt::print(stderr,
               "vm: warning: the manager at {} has gone; until it is back, this VM keeps its slots and gets no more\n",
               socket_.string());
  }

  // Under slotMutex.
  HeldSlot* leastBusy(const KernelIdentity& kernel) {
    HeldSlot* best = nullptr;
    auto load = [](const HeldSlot& slot) { return std::pair(slot.callsInFlight, slot.freeAtSeconds); };
    for (HeldSlot& slot : slots_) {
      if (slot.kernelId == kernel.id && (best == nullptr || load(slot) < load(*best))) best = &slot;
    }
    return best;
  }

  bool holds(const KernelIdentity& kernel) {
    std::scoped_lock lock(slotMutex);
    return leastBusy(kernel) != nullptr;
  }

  HeldSlot* takeIdle(const KernelIdentity& kernel, double now) {
    std::scoped_lock lock(slotMutex);
    HeldSlot* best = leastBusy(kernel);
    if (best == nullptr || best->callsInFlight != 0 || best->freeAtSeconds > now) return nullptr;
    best->callsInFlight++;
    return best;
  }

  // Returns the id of the kernel that it held.
  std::string disown(HeldSlot& slot) {
    std::scoped_lock lock(slotMutex);
    return std::exchange(slot.kernelId, "");
  }

  HeldSlot* acquire(const KernelIdentity& kernel, bool mayEvict, bool& reconfigures, std::string& refusal) {
    Refusal& last = refusals_[{kernel.id, mayEvict}];
    refusal = last.reason;
    if (!own_ && WallClock::now() < last.until) return nullptr;
    if (own_ && !own_->knows(kernel.library)) addOwnBoard(kernel);

    std::optional<Message> reply = askForSlot(kernel, mayEvict);
    if (!reply || reply->size() != 6) {
      refusal = reply && !reply->empty() ? reply->back() : "the manager has gone";
      last = {WallClock::now() + kRetryDelay, refusal};
      return nullptr;
    }

    const Message& grant = *reply;
    HeldSlot& slot = takeGranted(kernel, grant);
    reconfigures = grant[5] == "loaded";
    if (!reconfigures) return &slot;
    reconfigurations.add();
    reconfiguring.add(profile().reconfigurationSeconds);
    if (vm::tracing(vm::Topic::Hw)) {
      vm::emit(vm::Topic::Hw, "configured", {}, {{"slot", slot.index}, {"kernel", kernel.name}, {"device", grant[2]}});
    }
    return &slot;
  }

  // A slot that is offered in exchange may be programmed anew, so no call may begin there until the reply is in.
  std::optional<Message> askForSlot(const KernelIdentity& kernel, bool mayEvict) {
    Message request{"acquire", kernel.id, kernel.name, kernel.library, kernel.image, mayEvict ? "evict" : "keep"};
    std::unique_lock lock(slotMutex);
    HeldSlot* spare = mayEvict ? longestIdle(kernel) : nullptr;
    std::string spareKernel;
    if (spare != nullptr) {
      request.push_back(spare->number);
      spareKernel = std::exchange(spare->kernelId, "");
    }
    lock.unlock();
    std::optional<Message> reply = ask(request, kPatience);
    lock.lock();
    if (spare != nullptr && !(reply && reply->size() == 6 && (*reply)[1] == spare->number))
      spare->kernelId = spareKernel;
    return reply;
  }

  HeldSlot& takeGranted(const KernelIdentity& kernel, const Message& grant) {
    auto index = static_cast<uint32_t>(numberIn(grant[4]));
    std::scoped_lock lock(slotMutex);
    auto known = std::ranges::find_if(
        slots_, [&](const HeldSlot& slot) { return slot.number == grant[1] && slot.callsInFlight == 0; });
    HeldSlot& slot = known != slots_.end() ? *known : slots_.emplace_back();
    slot.number = grant[1];
    slot.kernelId = kernel.id;
    slot.device = grant[2];
    slot.address = grant[3];
    slot.index = index;
    slot.library = kernel.library;
    slot.callsInFlight = 1;
    return slot;
  }

  void addOwnBoard(const KernelIdentity& kernel) {
    DeviceDescription board = DeviceDescription::emulating(profile());
    board.name = std::filesystem::path(kernel.library).filename();
    board.usePlugin(kernel.library, {kernel.library});
    own_->add(board);
  }

  // Under slotMutex.
  HeldSlot* longestIdle(const KernelIdentity& kernel) {
    HeldSlot* best = nullptr;
    for (HeldSlot& slot : slots_) {
      if (slot.kernelId.empty() || slot.callsInFlight != 0 || slot.library != kernel.library) continue;
      if (best == nullptr || slot.freeAtSeconds < best->freeAtSeconds) best = &slot;
    }
    return best;
  }

  template <typename Predicate>
  void releaseIdle(Predicate isUnwanted) {
    std::vector<std::string> numbers;
    {
      std::scoped_lock lock(slotMutex);
      for (HeldSlot& slot : slots_) {
        if (slot.kernelId.empty() || slot.callsInFlight != 0 || !isUnwanted(slot)) continue;
        slot.kernelId.clear();
        numbers.push_back(slot.number);
      }
    }
    for (const std::string& number : numbers) ask({"release", number}, kPatience);
  }

  // A new daemon knows nothing of our slots, so they are dropped.
  void rejoin() {
    try {
      daemon_ = Connection::open(socket_);
      if (!daemon_) return;
      for (HeldSlot& slot : slots_) disown(slot);
      greet();
    } catch (const InputError&) {
      daemon_.reset();
    }
  }

  [[noreturn]] void runBackgroundWork() {
    while (true) {
      std::this_thread::sleep_for(idleTime_);
      std::scoped_lock request(requestMutex_);
      if (daemon_ && daemon_->hasEnded()) loseDaemon();
      if (!daemon_) rejoin();
      if (daemon_) releaseIdle([](HeldSlot& slot) { return !std::exchange(slot.wasUsed, false); });
    }
  }

  std::list<HeldSlot> slots_;
  std::mutex requestMutex_;  // Guards all that follows, and is taken before slotMutex.
  std::filesystem::path socket_;
  std::optional<Connection> daemon_;
  std::optional<ResourceManager> own_;
  std::chrono::milliseconds idleTime_{0};
  std::map<std::pair<std::string, bool>, Refusal> refusals_;
};

Client& client = *new Client;

}  // namespace

uint64_t joinManager(const std::string& socket) {
  uint64_t share = client.join(socket);
  memoryShare.add(share);
  return share;
}

double reconfigurationSeconds() { return reconfiguring.value(); }

KernelIdentity::KernelIdentity(const KernelChoice& choice) : name(choice.name()) {
  const Manifest& manifest = choice.manifest;
  std::filesystem::path folder = std::filesystem::weakly_canonical(manifest.folder());
  id = fmt::format("{}@{:x}", name, std::hash<std::string>()(folder.string() + manifest.text));
  if (choice.implementation != Implementation::Plugin) return;
  library = std::filesystem::weakly_canonical(folder / manifest.plugin->library.name);
  if (!manifest.plugin->image.empty()) image = folder / manifest.plugin->image;
}

bool SlotUse::take(vm::Thread& thread, const KernelIdentity& kernel, Eviction eviction) {
  double now = modelledSeconds(thread);
  vm::BlockedScope blocked(thread);
  try {
    slot_ = client.take(kernel, eviction == Eviction::IfNeeded, now, hasReconfigured_, refusal_);
  } catch (const InputError& error) {
    refusal_ = error.what();
  }
  return isTaken();
}

std::unique_lock<std::mutex> SlotUse::awaitTurn() const {
  return isTaken() && !slot_->library.empty() ? std::unique_lock(slot_->turn) : std::unique_lock<std::mutex>();
}

void SlotUse::giveBack() {
  if (!isTaken()) return;
  std::scoped_lock lock(client.slotMutex);
  slot_->callsInFlight--;
  slot_->wasUsed = true;
  slot_ = nullptr;
}

BoardSlot SlotUse::where() const { return isTaken() ? BoardSlot{slot_->address.c_str(), slot_->index} : BoardSlot{}; }

std::string SlotUse::device() const { return isTaken() ? slot_->device : ""; }

void SlotUse::charge(const vm::Thread& thread, double seconds) {
  std::scoped_lock lock(client.slotMutex);
  advanceTo(thread, slot_->freeAtSeconds);
  spend(Activity::Kernel, seconds);
  if (hasClock()) slot_->freeAtSeconds = modelledSeconds(thread);
}

std::string SlotUse::reportFailure(vm::Thread& thread) {
  deviceErrors.add();
  vm::BlockedScope blocked(thread);
  return client.reportFailure(*slot_);
}

}  // namespace ferry::hwbridge
