// This process as one node of a job. Every node runs the same command line and calls Job::join.
//
// The process that the user started is node 0, so the program keeps its terminal, files, signals and exit code.
// Invariant: the job lives exactly as long as node 0. Workers report trouble to it, and end when it does.
#pragma once

#include "dsm/launch/options.h"
#include "dsm/transport/error.h"
#include "dsm/transport/member.h"
#include "dsm/transport/mesh.h"

namespace ferry::dsm {

class Job {
 public:
  // Starts the other nodes, or finds those that a launcher has started, and returns when all are connected. Call it
  // once, before the process has other threads. It throws a ClusterError on the node that should report the problem.
  // With `check` it prints a line for each host and exits.
  //
  // From here on, a lost node ends this process by `_exit`, and one node prints which it was.
  static Job& join(const LaunchOptions& options);

  virtual NodeId self() const = 0;
  // Indexed by node.
  virtual const std::vector<Member>& members() const = 0;
  virtual Mesh& mesh() = 0;
  virtual JobClock& clock() = 0;
  // If not, the nodes may differ in their processors, C libraries and clocks.
  virtual bool isOnOneMachine() const = 0;

  // Node 0 calls this before it exits, whatever its exit code. The workers `_exit(0)` wherever they are, and it returns
  // when they have.
  virtual void finish() = 0;
  // From any node and thread: prints "vm: MESSAGE" once, and ends every node. Node 0 exits with the code.
  [[noreturn]] virtual void fail(const std::string& message, int exitCode = 1) = 0;

 protected:
  ~Job() = default;
};

}  // namespace ferry::dsm
