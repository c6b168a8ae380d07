// The threads of one VM, its background thread and a rival, all against a manager on a real socket.
#include "hwbridge/mapping/slots.h"

#include <doctest/doctest.h>
#include <unistd.h>

#include <thread>

#include "hwbridge/manager/resource_manager.h"

namespace ferry::hwbridge {
namespace {

using namespace std::chrono_literals;

constexpr size_t kSlots = 3;
constexpr int kCalls = 200;

// Counts the calls that find another's kernel running in their slot.
class Board {
 public:
  void run(size_t slot, const std::string& kernel) {
    {
      std::scoped_lock lock(mutex_);
      if (calls_.at(slot)++ > 0 && kernels_[slot] != kernel) clashes++;
      kernels_[slot] = kernel;
    }
    std::this_thread::sleep_for(100us);
    std::scoped_lock lock(mutex_);
    calls_[slot]--;
  }

  int clashes = 0;

 private:
  std::mutex mutex_;
  std::array<int, kSlots> calls_{};
  std::array<std::string, kSlots> kernels_;
};

// It serves until the process ends.
void startManager(const std::string& socket) {
  DeviceList list{.devices = std::vector<DeviceDescription>(1), .idleMillis = 1};
  list.devices[0].slots = kSlots;
  std::thread([list, server = Server(socket, Server::Access::Owner)]() mutable {
    ResourceManager manager(list);
    server.run([&](Server::Peer peer, const Message& request) { return manager.answer(peer, request); },
               [&](Server::Peer peer) { manager.forget(peer); });
  }).detach();
}

void callKernel(Board& board, const std::string& name) {
  vm::Thread& thread = vm::Thread::attach(4096);
  KernelChoice choice{{}, Implementation::Model};
  choice.manifest.name = name;
  choice.manifest.file = "/" + name + "/kernel.toml";
  choice.manifest.model.emplace();
  KernelIdentity kernel(choice);
  for (int calls = 0; calls < kCalls; std::this_thread::sleep_for(calls % 8 * 400us)) {
    SlotUse use;
    if (!use.take(thread, kernel, SlotUse::Eviction::IfNeeded)) continue;
    board.run(use.where().index, name);
    use.charge(thread, 0);
    calls++;
  }
  thread.detach();
}

Message ask(Connection& connection, const Message& request) { return connection.ask(request, 60s).value_or(Message()); }

void compete(Board& board, Connection& rival) {
  for (int calls = 0; calls < kCalls; std::this_thread::sleep_for(200us)) {
    Message grant = ask(rival, {"acquire", "rival", "rival", "", "", "evict"});
    if (grant.at(1) != "granted") continue;
    board.run(numberIn(grant.at(5)), "rival");
    ask(rival, {"release", grant[2]});
    calls++;
  }
}

TEST_CASE("a slot never runs two kernels at once, and idle slots go back") {
  std::filesystem::path socket = std::filesystem::temp_directory_path() / fmt::format("ferry-slots-{}", getpid());
  startManager(socket);
  joinManager(socket);
  Connection rival = Connection::open(socket).value();  // NOLINT(bugprone-unchecked-optional-access)
  std::filesystem::remove(socket);
  REQUIRE(ask(rival, {"join", "0"}).at(0) == "ok");

  Board board;
  {
    std::vector<std::jthread> threads;
    for (const char* name : {"a", "a", "b", "b", "c", "d"}) threads.emplace_back(callKernel, std::ref(board), name);
    compete(board, rival);
  }
  CHECK(board.clashes == 0);

  auto isAnyHeld = [&] { return ask(rival, {"status"}).at(1).find("held by") != std::string::npos; };
  for (int tries = 0; tries < 6000 && isAnyHeld(); tries++) std::this_thread::sleep_for(10ms);
  CHECK_FALSE(isAnyHeld());
}

}  // namespace
}  // namespace ferry::hwbridge
