#include "dsm/transport/mesh.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <thread>

#include "dsm/transport/connection.h"
#include "dsm/transport/inbox.h"
#include "dsm/transport/wakeup_mask.h"
#include "gc/base/assert.h"
#include "vm/support/futex.h"

namespace ferry::dsm {

class Mesh::Parts {
 public:
  Parts(NodeId self, std::vector<Link> links, std::chrono::milliseconds timeout, JobClock& clock,
        Supervisor& supervisor)
      : timeout_(timeout), supervisor_(supervisor), peers_(links.size()) {
    for (size_t node = 0; node < links.size(); node++) {
      if (node == self) continue;
      waiterPoll_.add(links[node].socket.get(), node);  // First, so that a waiter is woken in preference to the server.
      serverPoll_.add(links[node].socket.get(), node);
      peers_[node] = std::make_unique<Peer>(std::move(links[node]), pool_, clock);
    }
  }

  ~Parts() {
    ioContext_.stop();
    if (ioThread_.joinable()) ioThread_.join();
  }

  void start() {
    scheduleTick();
    ioThread_ = std::thread([this] { ioContext_.run(); });
  }

  void send(NodeId to, Lane lane, std::span<const Frame> parts) {
    FERRY_ASSERT(to < peers_.size() && peers_[to] != nullptr);
    Connection& connection = peers_[to]->connection;
    if (connection.send(lane, parts)) asio::post(ioContext_, [this, &connection] { flushWhenWritable(connection); });
  }

  uint64_t bytesWritten() const {
    uint64_t bytes = 0;
    for (const auto& peer : peers_) bytes += peer != nullptr ? peer->connection.bytesWritten() : 0;
    return bytes;
  }

  void serve(Receiver& receiver) {
    inbox_.setReceiver(&receiver);
    auto isStopped = [this] { return isStopped_.load(); };
    for (inbox_.deliverUntil(isStopped); !isStopped(); inbox_.deliverUntil(isStopped)) {
      serverWakeupMask_.wait();
      serverPoll_.visitReadable([this](NodeId node) { read(node); });
    }
    inbox_.setReceiver(nullptr);
  }

  void stop() {
    isStopped_ = true;
    serverPoll_.ring();
  }

  // The first waiter reads. Any others sleep until a reader wakes them.
  void wait(std::atomic<uint32_t>& state, int64_t deadlineNanos, std::chrono::microseconds spin) {
    if (!hasReadingWaiter_.exchange(true)) {
      readUntilGiven(state, deadlineNanos, spin);
      hasReadingWaiter_.store(false, std::memory_order_release);
    }
    sleep(state, deadlineNanos);
  }

  static void sleep(std::atomic<uint32_t>& state, int64_t deadlineNanos) {
    if (state != Wakeup::Given && change(state, Wakeup::Idle, Wakeup::Sleeping)) {
      while (state == Wakeup::Sleeping && vm::monotonicNanos() < deadlineNanos) {
        vm::futexWait(state, Wakeup::Sleeping, deadlineNanos);
      }
    }
    state.exchange(Wakeup::Idle);
  }

  void wake(std::atomic<uint32_t>& state) {
    uint32_t before = state.exchange(Wakeup::Given);
    if (before == Wakeup::Sleeping) vm::futexWake(state, 1);
    if (before == Wakeup::Reading) waiterPoll_.ring();
  }

 private:
  struct Peer {
    Peer(Link link, BufferPool& pool, JobClock& clock) : connection(std::move(link), pool, clock) {}

    Connection connection;
    bool isLost = false;
    uint64_t bytesAtLastTick = 0;
    int64_t silentTicks = 0;
  };

  // A descriptor that Asio may watch but not close.
  struct BorrowedSocket : asio::posix::stream_descriptor {
    using basic_stream_descriptor::basic_stream_descriptor;
    ~BorrowedSocket() { release(); }
  };

  static bool change(std::atomic<uint32_t>& state, uint32_t from, uint32_t to) {
    return state.compare_exchange_strong(from, to);
  }

  // It leaves off within a millisecond of the deadline, since epoll counts no finer.
  void readUntilGiven(std::atomic<uint32_t>& state, int64_t deadlineNanos, std::chrono::nanoseconds spin) {
    if (spin.count() > 0 && state != Wakeup::Given) poll(state, deadlineNanos, spin);
    while (state != Wakeup::Given) {
      int millis = PollSet::kNoTimeout;
      if (deadlineNanos != vm::kForever) {
        millis = std::clamp<int64_t>((deadlineNanos - vm::monotonicNanos()) / 1'000'000, 0, INT32_MAX);
      }
      if (millis == 0 || !change(state, Wakeup::Idle, Wakeup::Reading)) return;
      waiterPoll_.wait(millis);
      change(state, Wakeup::Reading, Wakeup::Idle);
      readReadable();
      deliver(state);
    }
  }

  // The peer that spoke last is likely to speak next, and asking its socket directly saves a system call.
  void poll(std::atomic<uint32_t>& state, int64_t deadlineNanos, std::chrono::nanoseconds spin) {
    constexpr unsigned kTriesPerLookAround = 8;
    int64_t now = vm::monotonicNanos();
    int64_t end = std::min(deadlineNanos, now + spin.count());
    serverWakeupMask_.beginPolling(now);
    for (unsigned tries = 0; state != Wakeup::Given && now < end; tries++) {
      if (tries % kTriesPerLookAround != 0 && lastHeard_) {
        read(*lastHeard_);
      } else {
        waiterPoll_.wait(0);
        readReadable();
        now = vm::monotonicNanos();
      }
      if (!inbox_.seemsEmpty()) deliver(state);
    }
    // Only channels have deadlines. After a run of faults a thread computes, and its node must go on answering.
    serverWakeupMask_.endPolling(/*mayLinger=*/state == Wakeup::Given && deadlineNanos != vm::kForever, now);
  }

  void readReadable() {
    waiterPoll_.visitReadable([this](NodeId node) { read(lastHeard_.emplace(node)); });
  }

  void deliver(const std::atomic<uint32_t>& state) {
    if (inbox_.deliverUntil([&] { return state == Wakeup::Given; })) serverPoll_.ring();
  }

  void read(NodeId node) {
    std::lock_guard lock(reading_);
    readLocked(node, SIZE_MAX);
  }

  void readLocked(NodeId node, size_t mostBytes) {
    Peer& peer = *peers_[node];
    if (peer.isLost) return;
    auto sink = [this, node](Lane lane, Buffer frame) {
      if (lane == Lane::Data) return inbox_.add(node, std::move(frame));
      if (frame.size != 0) supervisor_.receiveControl(node, frame.bytes());
      pool_.give(std::move(frame));
    };
    if (auto problem = peer.connection.read(scratch_, sink, mostBytes)) lose(node, *problem);
  }

  void lose(NodeId node, const std::string& reason) {
    Peer& peer = *peers_[node];
    peer.isLost = true;
    waiterPoll_.remove(peer.connection.socket());
    serverPoll_.remove(peer.connection.socket());
    supervisor_.lost(node, reason);
    shutdown(peer.connection.socket(), SHUT_RDWR);
  }

  // --- The I/O thread. ---

  // Asio has the socket only while there is a backlog, or else every frame that arrives would wake the I/O thread too.
  void flushWhenWritable(Connection& connection) {
    auto socket = std::make_shared<BorrowedSocket>(ioContext_, connection.socket());
    socket->async_wait(BorrowedSocket::wait_write, [this, &connection, socket](std::error_code) {
      socket->release();
      if (connection.flush()) flushWhenWritable(connection);
    });
  }

  void scheduleTick() {
    timer_.expires_after(kHeartbeatInterval);
    timer_.async_wait([this](std::error_code) {
      for (const auto& peer : peers_) {
        if (peer != nullptr && peer->connection.sendHeartbeat()) flushWhenWritable(peer->connection);
      }
      listenToAll();
      supervisor_.tick();
      inbox_.addTick();
      serverPoll_.ring();
      scheduleTick();
    });
  }

  // The Receiver may be keeping every other reader busy. But a huge frame must not delay the next heartbeats, whether
  // this thread reads it or another.
  void listenToAll() {
    constexpr size_t kMostBytesPerTick = 16 * kMiB;
    std::unique_lock lock(reading_, std::chrono::system_clock::now() + kHeartbeatInterval);
    for (size_t node = 0; lock.owns_lock() && node < peers_.size(); node++) {
      if (peers_[node] == nullptr) continue;
      readLocked(node, kMostBytesPerTick);
      checkSilence(node);
    }
  }

  // Ticks are counted and not time, so a job that is suspended as a whole can go on afterwards.
  void checkSilence(NodeId node) {
    Peer& peer = *peers_[node];
    uint64_t bytes = peer.connection.bytesRead();
    peer.silentTicks = std::exchange(peer.bytesAtLastTick, bytes) == bytes ? peer.silentTicks + 1 : 0;
    if (!peer.isLost && peer.silentTicks * kHeartbeatInterval >= timeout_) {
      lose(node, fmt::format("has been silent for {:g} s", std::chrono::duration<double>(timeout_).count()));
    }
  }

  const std::chrono::milliseconds timeout_;
  Supervisor& supervisor_;
  BufferPool pool_;
  Inbox inbox_{pool_};
  std::vector<std::unique_ptr<Peer>> peers_;

  std::timed_mutex reading_;                // Never held while the Receiver runs.
  std::array<uint8_t, 80 * kKiB> scratch_;  // Takes an answer with its read-ahead in one call.
  PollSet waiterPoll_;
  PollSet serverPoll_;
  WakeupMask serverWakeupMask_{serverPoll_};
  std::atomic<bool> hasReadingWaiter_ = false;
  std::optional<NodeId> lastHeard_;  // By a reading waiter.
  std::atomic<bool> isStopped_ = false;

  asio::io_context ioContext_;
  asio::steady_timer timer_{ioContext_};
  std::thread ioThread_;
};

Mesh::Mesh(NodeId self, std::vector<Link> links, std::chrono::milliseconds timeout, JobClock& clock,
           Supervisor& supervisor)
    : parts_(std::make_unique<Parts>(self, std::move(links), timeout, clock, supervisor)) {}

Mesh::~Mesh() = default;

void Mesh::start() { parts_->start(); }
void Mesh::send(NodeId to, Frame frame) { parts_->send(to, Lane::Data, {&frame, 1}); }
void Mesh::send(NodeId to, std::span<const Frame> parts) { parts_->send(to, Lane::Data, parts); }
void Mesh::sendControl(NodeId to, Frame frame) { parts_->send(to, Lane::Control, {&frame, 1}); }
uint64_t Mesh::bytesWritten() const { return parts_->bytesWritten(); }
void Mesh::serve(Receiver& receiver) { parts_->serve(receiver); }
void Mesh::stop() { parts_->stop(); }
void Mesh::wait(Wakeup& wakeup, std::chrono::microseconds spin) { parts_->wait(wakeup.state_, vm::kForever, spin); }
void Mesh::waitUntil(Wakeup& wakeup, int64_t deadlineNanos, std::chrono::microseconds spin) {
  parts_->wait(wakeup.state_, deadlineNanos, spin);
}
void Mesh::sleepUntil(Wakeup& wakeup, int64_t deadlineNanos) { Parts::sleep(wakeup.state_, deadlineNanos); }
void Mesh::wake(Wakeup& wakeup) { parts_->wake(wakeup.state_); }

}  // namespace ferry::dsm
