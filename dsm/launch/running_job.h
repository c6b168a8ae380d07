// A job from when its nodes are connected until it ends. Its control messages are lines of text:
//
//     end                   node 0 to a worker
//     lost NODE REASON      a worker to node 0
//     fail CODE MESSAGE     a worker to node 0
//     signal NUMBER         a worker to node 0: it has got this signal
//     orphaned              a worker to node 0: its launcher is gone
//
// Only node 0 decides that the job is over, so the user gets one message. Node 1 speaks for it if it is lost itself.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "dsm/launch/job.h"
#include "dsm/launch/workers.h"
#include "dsm/transport/rendezvous.h"

namespace ferry::dsm {

class RunningJob final : public Job, private Supervisor {
 public:
  // `launcher` is the parent process if the job must end with it, or else 0.
  RunningJob(const LaunchOptions& options, NodeId self, bool spansHosts, Gathering gathering, Workers workers,
             pid_t launcher);

  NodeId self() const override { return self_; }
  const std::vector<Member>& members() const override { return members_; }
  Mesh& mesh() override { return mesh_; }
  JobClock& clock() override { return clock_; }
  bool isOnOneMachine() const override { return isOnOneMachine_; }
  void finish() override;
  [[noreturn]] void fail(const std::string& message, int exitCode) override;

 private:
  // Either may be part of a signal to the whole job, which reaches its processes in any order.
  struct Incident {
    NodeId node;
    std::optional<int> signal;  // That the node has got. Without one, its launcher is gone.
    int64_t nanos = vm::monotonicNanos();
  };

  void lost(NodeId peer, const std::string& reason) override;
  void receiveControl(NodeId from, Frame frame) override;
  void tick() override;

  void tell(NodeId node, const std::string& text);
  std::string nameOf(NodeId node) const;
  void dismissWorkers();
  void settle(const Incident& incident);
  // On node 0, with the mutex held. They return only if the job has ended well already.
  void abandon(const std::string& message, int exitCode = 1);
  void abandonFor(NodeId lostNode, const std::string& reason);

  const LaunchOptions options_;
  const NodeId self_;
  pid_t launcher_;
  std::vector<Member> members_;
  const bool isOnOneMachine_;
  JobClock clock_;
  Mesh mesh_;

  std::mutex mutex_;
  Workers workers_;
  std::deque<Incident> incidents_;
  bool isFinished_ = false;
  size_t departures_ = 0;
  std::condition_variable departed_;
};

}  // namespace ferry::dsm
