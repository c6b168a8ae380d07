#include "dsm/launch/workers.h"

#include <fmt/core.h>
#include <poll.h>

#include "dsm/launch/signals.h"

namespace ferry::dsm {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void Workers::startHere(const LaunchOptions& options, Ticket ticket, NodeId node) {
  ticket.first = node;
  ticket.count = 1;
  Command command = localCommand(options, Part::Worker);
  command.input = ticket.text();
  children_.push_back({Process(command), node, 1, {}});
}

void Workers::startThrough(const LaunchOptions& options, Ticket ticket, const Share& share) {
  ticket.first = share.first;
  ticket.count = share.count;
  Command command = remoteCommand(options, Part::Agent, share.host);
  command.input = ticket.text();
  children_.push_back({Process(command), share.first, share.count, share.host.name});
}

std::optional<std::string> Workers::findEnded(const LaunchOptions& options) {
  for (Child& child : children_) {
    std::optional<int> status = child.process.statusBy();
    if (!status) continue;
    std::string nodes = fmt::format("node {}", child.first);
    if (child.host.empty()) return nodes + " " + describeStatus(*status);
    if (child.count > 1) nodes += fmt::format(" to node {}", child.first + child.count - 1);
    std::string problem = diagnoseSsh(*status, options).value_or("its ssh " + describeStatus(*status));
    return fmt::format("{} on {}: {}", nodes, child.host, problem);
  }
  return std::nullopt;
}

std::optional<std::string> Workers::endingOf(NodeId node) {
  for (Child& child : children_) {
    if (child.first != node || !child.host.empty()) continue;
    if (std::optional<int> status = child.process.statusBy(Clock::now() + 200ms)) return describeStatus(*status);
  }
  return std::nullopt;
}

void Workers::sendSignal(int number) {
  for (Child& child : children_) child.process.sendSignal(number);
}

bool Workers::end(std::chrono::milliseconds grace) {
  Clock::time_point deadline = Clock::now() + grace;
  bool allEndedWell = true;
  for (Child& child : children_) child.process.closeInput();
  for (Child& child : children_) allEndedWell &= child.process.statusBy(deadline) == 0;
  children_.clear();
  return allEndedWell;
}

void actAsAgent(const LaunchOptions& options, const Ticket& ticket) {
  Workers workers;
  for (NodeId node = ticket.first; node < ticket.first + ticket.count; node++) workers.startHere(options, ticket, node);
  catchProgramSignals();
  pollfd lifeline{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  while (poll(&lifeline, 1, 100) <= 0 && !workers.findEnded(options)) {
    for (int number : takeCaughtSignals()) workers.sendSignal(number);
  }
  // The grace lets node 0 see which worker went first.
  _exit(workers.end(1s) ? 0 : 1);
}

}  // namespace ferry::dsm
