// Times a request and its reply through the Mesh, beside the same over a bare TCP connection. Two processes take turns
// at the two ways, so both meet the same load. The figures are medians.
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <thread>

#include "dsm/launch/cores.h"
#include "dsm/transport/mesh.h"
#include "gc/base/assert.h"

namespace ferry::dsm {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr size_t kRequestBytes = 8;
constexpr int kTurns = 20;
constexpr int kTripsPerTurn = 500;

struct Setting {
  size_t replyBytes;
  bool sharesCore;
  bool spins;  // Only the side that asks: the other may have work of its own.
};

struct Link {
  Link() {
    using asio::ip::tcp;
    asio::io_context context;
    tcp::acceptor acceptor(context, {asio::ip::address_v4::loopback(), 0});
    tcp::socket dialler(context);
    dialler.connect(acceptor.local_endpoint());
    tcp::socket listener = acceptor.accept();
    for (tcp::socket* socket : {&dialler, &listener}) socket->set_option(tcp::no_delay(true));
    ends = {Descriptor(dialler.release()), Descriptor(listener.release())};
  }

  std::array<Descriptor, 2> ends;
};

void writeAll(const Descriptor& socket, const Bytes& bytes) {
  FERRY_ASSERT(std::cmp_equal(send(socket.get(), bytes.data(), bytes.size(), 0), bytes.size()));
}

bool readAll(const Descriptor& socket, Bytes& bytes, bool spins) {
  for (size_t done = 0; done < bytes.size();) {
    ssize_t count = recv(socket.get(), &bytes[done], bytes.size() - done, spins ? MSG_DONTWAIT : 0);
    if (count == 0) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

// Node 1 answers each frame, and node 0 waits for that.
class End final : Receiver, Supervisor {
 public:
  End(NodeId self, Descriptor socket, const Bytes& reply)
      : self_(self), reply_(reply), mesh_(self, socketsOf(self, std::move(socket)), 60s, *this) {
    mesh_.start();
    server_ = std::thread([this] { mesh_.serve(*this); });
  }

  ~End() {
    mesh_.stop();
    server_.join();
  }

  void ask(const Bytes& request, bool spins) {
    mesh_.send(1, request);
    mesh_.wait(answered_, spins ? 1000us : 0us);
  }

 private:
  static std::vector<Descriptor> socketsOf(NodeId self, Descriptor socket) {
    std::vector<Descriptor> sockets(2);
    sockets[1 - self] = std::move(socket);
    return sockets;
  }

  void receive(NodeId from, Frame /*frame*/) override { self_ == 0 ? mesh_.wake(answered_) : mesh_.send(from, reply_); }
  void lost(NodeId /*peer*/, const std::string& /*reason*/) override {}
  void receiveControl(NodeId /*from*/, Frame /*frame*/) override {}

  NodeId self_;
  const Bytes& reply_;
  Mesh mesh_;
  Wakeup answered_;
  std::thread server_;
};

template <typename Trip>
void time(std::vector<double>& micros, Trip trip) {
  for (int count = 0; count < kTripsPerTurn; count++) {
    Clock::time_point start = Clock::now();
    trip();
    micros.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
}

double medianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void compare(const Setting& setting, const std::vector<unsigned>& cores) {
  Link bare;
  Link framed;
  Bytes request(kRequestBytes);
  Bytes reply(setting.replyBytes);
  pid_t child = fork();
  NodeId self = child == 0 ? 1 : 0;
  pinTo({self == 0 || setting.sharesCore ? cores.front() : cores.back()});
  Descriptor socket = std::move(bare.ends[self]);
  bare.ends = {};
  End end(self, std::move(framed.ends[self]), reply);
  if (child == 0) {
    while (readAll(socket, request, false)) writeAll(socket, reply);
    _exit(0);
  }

  std::vector<double> bareMicros;
  std::vector<double> meshMicros;
  for (int turn = 0; turn < kTurns; turn++) {
    time(bareMicros, [&] {
      writeAll(socket, request);
      readAll(socket, reply, setting.spins);
    });
    time(meshMicros, [&] { end.ask(request, setting.spins); });
  }
  socket = Descriptor();
  waitpid(child, nullptr, 0);
  fmt::print("{:>6} bytes, {}, {:<8}  bare {:5.1f} us, mesh {:5.1f} us, ratio {:.2f}\n", setting.replyBytes,
             setting.sharesCore ? "one core " : "two cores", setting.spins ? "spinning" : "sleeping",
             medianOf(bareMicros), medianOf(meshMicros), medianOf(meshMicros) / medianOf(bareMicros));
}

}  // namespace
}  // namespace ferry::dsm

int main() {
  using namespace ferry::dsm;
  std::vector<unsigned> cores = allowedCores();
  for (size_t replyBytes : {64, 4096, 65536}) {
    compare({replyBytes, true, false}, cores);
    if (cores.size() == 1) continue;
    compare({replyBytes, false, false}, cores);
    compare({replyBytes, false, true}, cores);
  }
}
