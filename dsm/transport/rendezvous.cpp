#include "dsm/transport/rendezvous.h"

#include <fmt/format.h>

#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/redirect_error.hpp>
#include <asio/steady_timer.hpp>
#include <asio/use_awaitable.hpp>
#include <deque>
#include <sstream>

#include "dsm/transport/async_link.h"
#include "dsm/transport/error.h"

namespace ferry::dsm {
namespace {

using asio::ip::tcp;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kWatchInterval{50};
// Beyond this many unfinished handshakes the oldest is dropped, so strangers cannot use up the descriptors.
constexpr size_t kMostCallers = kMaxNodes + 64;

}  // namespace

class Rendezvous::Parts {
 public:
  explicit Parts(const Binding& binding) {
    auto [first, last] = binding.ports;
    std::error_code error;
    for (unsigned port = first; port <= last; port++) {
      try {
        acceptor_ = tcp::acceptor(context_, {asio::ip::make_address(binding.address), static_cast<uint16_t>(port)});
        contact = {binding.advertised, acceptor_.local_endpoint().port()};
        return;
      } catch (const std::system_error& refusal) {
        error = refusal.code();
      }
    }
    if (first == 0) throw ClusterError("cannot listen on {}: {}", binding.address, error.message());
    throw ClusterError("cannot listen on any of the ports {}-{} ({}); each node on a host needs its own", first, last,
                       error.message());
  }

  Gathering meet(const Meeting& meeting) {
    meeting_ = meeting;
    if (meeting.credentials.encrypts) tls_ = std::make_unique<TlsContext>(meeting.credentials.secret);
    for (NodeId node = 0; node < meeting.nodes; node++) peers_.emplace_back(context_);
    members_.resize(meeting.nodes);
    members_[self()] = meeting.self;
    spawn(listen());
    spawn(watch());
    spawn(self() == kMaster ? lead() : follow());
    context_.run();

    Gathering gathering{std::move(members_), std::vector<Link>(meeting.nodes)};
    for (NodeId node = 0; node < meeting.nodes; node++) {
      if (node != self()) gathering.links[node] = peers_[node].link.release();
    }
    return gathering;
  }

  Contact contact;

 private:
  struct Peer {
    explicit Peer(asio::io_context& context) : link(context) {}

    AsyncLink link;         // Open once the handshake is over.
    bool isChosen = false;  // One of the attempts to dial it has been answered.
    size_t attempts = 0;
    std::vector<std::string> failures;
    std::optional<Clock::time_point> dialledAt;
  };

  NodeId self() const { return meeting_.credentials.identity.node; }

  // An exception in a task ends `meet`.
  void spawn(Task<> task) {
    asio::co_spawn(context_, std::move(task), [](const std::exception_ptr& error) {
      if (error) std::rethrow_exception(error);
    });
  }

  // --- The steps. ---

  Task<> lead() {
    co_await untilConnectedTo(meeting_.nodes - 1);
    for (NodeId node = 1; node < meeting_.nodes; node++) {
      std::istringstream text(co_await receiveText(node));
      text >> members_[node];
    }
    std::ostringstream table;
    for (const Member& member : members_) table << member << '\n';
    for (NodeId node = 1; node < meeting_.nodes; node++) co_await sendText(node, table.str());
    // All at once, because a worker that fails keeps others from getting ready.
    for (NodeId node = 1; node < meeting_.nodes; node++) spawn(countWordFrom(node));
    co_await untilCounted(words_, meeting_.nodes - 1);
    for (NodeId node = 1; node < meeting_.nodes; node++) co_await sendText(node, {});
    context_.stop();
  }

  Task<> follow() {
    dial(kMaster, meeting_.master);
    co_await untilConnectedTo(1);
    std::ostringstream introduction;
    introduction << meeting_.self;
    co_await sendText(kMaster, introduction.str());
    std::istringstream table(co_await receiveText(kMaster));
    for (Member& member : members_) table >> member;

    spawn(countWordFrom(kMaster));  // From now, so as to notice if node 0 gives up.
    for (NodeId node = 1; node < self(); node++) dial(node, members_[node].contact);
    co_await untilConnectedTo(meeting_.nodes - 1);
    co_await sendText(kMaster, {});
    co_await untilCounted(words_, 1);
    context_.stop();
  }

  Task<> countWordFrom(NodeId node) {
    co_await receiveText(node);
    count(words_);
  }

  // Starting a process on another host takes longer than answering, so the whole has three timeouts.
  Task<> watch() {
    Clock::time_point deadline = Clock::now() + 3 * meeting_.timeout;
    for (asio::steady_timer timer(context_); Clock::now() < deadline;) {
      timer.expires_after(kWatchInterval);
      co_await timer.async_wait(asio::use_awaitable);
      meeting_.watch();
      for (NodeId node = 0; node < self(); node++) {
        Peer& peer = peers_[node];
        if (peer.isChosen || !peer.dialledAt || Clock::now() < *peer.dialledAt + meeting_.timeout) continue;
        peer.failures.push_back(fmt::format("no answer from {} more", peer.attempts - peer.failures.size()));
        failToReach(node);
      }
    }
    failAsLate();
  }

  [[noreturn]] void failAsLate() const {
    double seconds = 3 * std::chrono::duration<double>(meeting_.timeout).count();
    std::vector<NodeId> absent;
    for (NodeId node = 1; self() == kMaster && node < meeting_.nodes; node++) {
      if (!peers_[node].link.socket.is_open()) absent.push_back(node);
    }
    if (absent.empty()) throw ClusterError("the nodes did not all connect to each other within {:g} s", seconds);
    throw ClusterError("node {} did not join within {:g} s", fmt::join(absent, " and node "), seconds);
  }

  // --- Connecting. ---

  Task<> listen() {
    while (true) {
      auto caller = std::make_shared<AsyncLink>(context_);
      std::error_code error;
      co_await acceptor_.async_accept(caller->socket, asio::redirect_error(asio::use_awaitable, error));
      if (error && callers_.empty()) throw ClusterError("cannot accept a connection: {}", error.message());
      if (error || callers_.size() == kMostCallers) {
        std::ignore = callers_.front()->socket.close(error);
        callers_.pop_front();
      }
      if (!caller->socket.is_open()) continue;
      callers_.push_back(caller);
      spawn(answer(caller));
    }
  }

  Task<> answer(std::shared_ptr<AsyncLink> caller) {
    try {
      if (co_await caller->authenticate(Role::Listener, meeting_.credentials.secret, tls_.get())) {
        Identity theirs;
        co_await caller->writeValue(meeting_.credentials.identity);
        co_await caller->readValue(theirs);
        if (theirs.node > self() && theirs.node < meeting_.nodes && !peers_[theirs.node].link.socket.is_open()) {
          admit(*caller, theirs);
        }
      }
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): a caller that hangs up is simply gone.
    }
    std::erase(callers_, caller);
  }

  void dial(NodeId node, const Contact& where) {
    peers_[node].attempts = where.addresses.size();
    peers_[node].dialledAt = Clock::now();
    for (const std::string& address : where.addresses)
      spawn(attempt(node, {asio::ip::make_address(address), where.port}));
  }

  Task<> attempt(NodeId node, tcp::endpoint endpoint) {
    Peer& peer = peers_[node];
    std::string failure = "not a node of this job";
    bool isChosenHere = false;
    try {
      AsyncLink link(context_);
      co_await link.socket.async_connect(endpoint, asio::use_awaitable);
      Identity theirs;
      bool isMember = co_await link.authenticate(Role::Dialler, meeting_.credentials.secret, tls_.get());
      if (isMember) co_await link.readValue(theirs);
      if (isMember && theirs.node == node) {
        if (std::exchange(peer.isChosen, true)) co_return;
        isChosenHere = true;
        co_await link.writeValue(meeting_.credentials.identity);
        co_return admit(link, theirs);
      }
    } catch (const std::system_error& error) {
      failure = error.code().message();
    }
    peer.failures.push_back(fmt::format("{}:{}: {}", endpoint.address().to_string(), endpoint.port(), failure));
    if (isChosenHere || peer.failures.size() == peer.attempts) failToReach(node);
  }

  [[noreturn]] void failToReach(NodeId node) const {
    throw ClusterError("cannot reach node {} ({}); --interface and --ports choose where nodes listen", node,
                       fmt::join(peers_[node].failures, "; "));
  }

  void admit(AsyncLink& link, const Identity& peer) {
    if (auto difference = peer.build.differenceFrom(meeting_.credentials.identity.build)) {
      throw ClusterError("node {} at {} has {}", peer.node, link.socket.remote_endpoint().address().to_string(),
                         *difference);
    }
    peers_[peer.node].link = std::move(link);
    count(connections_);
  }

  // --- Talking to those that have been admitted. ---

  Task<> sendText(NodeId node, std::string text) {
    uint32_t size = text.size();
    text.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
    try {
      co_await peers_[node].link.write({reinterpret_cast<const uint8_t*>(text.data()), text.size()});
    } catch (const std::system_error& error) {
      failAsLost(node, error);
    }
  }

  Task<std::string> receiveText(NodeId node) {
    try {
      uint32_t size = 0;
      co_await peers_[node].link.readValue(size);
      std::string text(size, '\0');
      co_await peers_[node].link.read({reinterpret_cast<uint8_t*>(text.data()), text.size()});
      co_return text;
    } catch (const std::system_error& error) {
      failAsLost(node, error);
    }
  }

  [[noreturn]] static void failAsLost(NodeId node, const std::system_error& error) {
    throw ClusterError("node {} {} while the job was starting", node,
                       error.code() == std::errc::bad_message ? kChangedOnTheWay : "left");
  }

  // --- Waiting. The timer never expires, and serves as a condition variable. ---

  void count(size_t& counter) {
    counter++;
    progress_.cancel();
  }

  Task<> untilCounted(const size_t& counter, size_t wanted) {
    std::error_code cancelled;
    while (counter < wanted) co_await progress_.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
  }

  Task<> untilConnectedTo(size_t peers) { return untilCounted(connections_, peers); }

  std::unique_ptr<TlsContext> tls_;  // Null for plaintext.
  asio::io_context context_{1};
  tcp::acceptor acceptor_{context_};
  asio::steady_timer progress_{context_, Clock::time_point::max()};
  Meeting meeting_;
  std::vector<Member> members_;
  std::deque<Peer> peers_;
  std::deque<std::shared_ptr<AsyncLink>> callers_;
  size_t connections_ = 0;
  size_t words_ = 0;  // "Ready" from the workers, or "go" from node 0.
};

Rendezvous::Rendezvous(const Binding& binding) : parts_(std::make_unique<Parts>(binding)) {}

Rendezvous::~Rendezvous() = default;

const Contact& Rendezvous::contact() const { return parts_->contact; }

Gathering Rendezvous::meet(const Meeting& meeting) { return parts_->meet(meeting); }

}  // namespace ferry::dsm
