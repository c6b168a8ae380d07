// Framed messages between every pair of nodes, in order, over connections that have passed the handshake.
//
// Waking a thread costs more than all else in a round trip, so no thread stands between a socket and the work: a
// sender writes to the socket itself, and a thread that waits for an answer reads and handles it itself. A thread of
// the mesh's own, the I/O thread, does the rest: it writes what a full socket refused, sends heartbeats and notices
// silence. It never calls the Receiver, so it goes on while the VM is stopped.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <string>

#include "dsm/protocol/ids.h"
#include "dsm/transport/job_clock.h"
#include "dsm/transport/link.h"

namespace ferry::dsm {

using Frame = std::span<const uint8_t>;

// Far more than the largest array needs, even one of references, so only a damaged header exceeds it.
constexpr size_t kMaxFrameBytes = size_t{1} << 40;
constexpr std::chrono::milliseconds kHeartbeatInterval{200};

// Calls come one at a time, on a thread that is in Mesh::serve or Mesh::wait, with no lock of the mesh held. They may
// send, wake and wait for a local collection, but must never wait for another frame.
class Receiver {
 public:
  // The bytes are good until this returns.
  virtual void receive(NodeId from, Frame frame) = 0;
  // Once in each heartbeat interval.
  virtual void tick() {}

 protected:
  ~Receiver() = default;
};

// Hears what concerns the job as a whole, on any thread and even while the Receiver is busy.
class Supervisor {
 public:
  // At most once for a peer. The reason completes "node 3 ...".
  virtual void lost(NodeId peer, const std::string& reason) = 0;
  virtual void receiveControl(NodeId from, Frame frame) = 0;
  virtual void tick() {}

 protected:
  ~Supervisor() = default;
};

// One permit, for which one thread at a time may wait.
class Wakeup {
  friend class Mesh;
  enum State : uint32_t { Idle, Given, Sleeping, Reading };
  std::atomic<uint32_t> state_ = Idle;
};

class Mesh {
 public:
  // `links` has an entry for each node; that of this one is empty. A peer is lost after `timeout` of silence.
  Mesh(NodeId self, std::vector<Link> links, std::chrono::milliseconds timeout, JobClock& clock,
       Supervisor& supervisor);
  // No thread may still be in serve or wait.
  ~Mesh();

  // Starts the I/O thread. The supervisor hears nothing before this. This and the constructor throw a std::system_error
  // if the system has no thread or descriptor to spare.
  void start();

  // From any thread, to any other node. It never blocks: what the socket does not take is copied and queued.
  void send(NodeId to, Frame frame);
  // The same, for one frame that lies in several places.
  void send(NodeId to, std::span<const Frame> parts);
  // The same, for the peer's Supervisor. The frame is not empty.
  void sendControl(NodeId to, Frame frame);
  // All that the sockets have taken, with headers, heartbeats and what TLS adds.
  uint64_t bytesWritten() const;

  // Lends the calling thread to the mesh, to deliver frames until `stop`. Those that came earlier have been kept.
  void serve(Receiver& receiver);
  void stop();

  // Returns once the permit is given, and takes it. Meanwhile the thread may deliver frames in place of the one in
  // `serve`. It polls for up to `spin` before it sleeps, which pays only if no other node needs its core.
  void wait(Wakeup& wakeup, std::chrono::microseconds spin = {});
  // The same, but it also returns at the deadline, which is on vm::monotonicNanos' clock.
  void waitUntil(Wakeup& wakeup, int64_t deadlineNanos, std::chrono::microseconds spin);
  // The same, and it leaves the frames to other threads.
  void sleepUntil(Wakeup& wakeup, int64_t deadlineNanos);
  // Gives the permit, before or during the wait.
  void wake(Wakeup& wakeup);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ferry::dsm
