// What this node has yet to send. All that one event says to a peer goes in one frame.
//
// A frame costs twenty times what a message in it does, so a stream is gathered as Nagle's algorithm gathers bytes:
// while a Ping is unanswered, Data waits for company. It needs no timer, and any other message takes the Data along.
#pragma once

#include <utility>

#include "dsm/channels/message.h"

namespace ferry::dsm::channels {

class Links {
 public:
  Links(NodeId nodes, size_t messagesPerFrame) : messagesPerFrame_(messagesPerFrame), links_(nodes) {}

  void send(NodeId to, Message&& message) {
    Link& link = links_[to];
    bool mayWait = link.awaitsPong && std::holds_alternative<Data>(message);
    link.batch.push_back(std::move(message));
    if (!mayWait || link.batch.size() >= messagesPerFrame_) release(to);
  }

  void on(NodeId from, Ping /*ping*/) { send(from, Pong{}); }
  void on(NodeId from, Pong /*pong*/) {
    links_[from].awaitsPong = false;
    std::erase(gathering_, from);
    release(from);
  }

  // A thread is about to wait, perhaps for the answer to what is being gathered.
  void releaseAll() {
    for (NodeId peer : gathering_) release(peer);
  }

  const std::vector<NodeId>& addressees() const { return addressees_; }
  const Batch& peek(NodeId to) const { return links_[to].batch; }

  // The two batches change places, so that neither's memory is lost.
  void take(NodeId to, bool expectsMore, Batch& taken) {
    Link& link = links_[to];
    if (expectsMore && !std::exchange(link.awaitsPong, true)) {
      link.batch.emplace_back(Ping{});
      gathering_.push_back(to);
    }
    link.isReleased = false;
    std::erase(addressees_, to);
    taken.clear();
    taken.swap(link.batch);
  }

 private:
  struct Link {
    Batch batch;
    bool isReleased = false;
    bool awaitsPong = false;
  };

  void release(NodeId to) {
    if (!links_[to].batch.empty() && !std::exchange(links_[to].isReleased, true)) addressees_.push_back(to);
  }

  const size_t messagesPerFrame_;
  std::vector<Link> links_;
  std::vector<NodeId> addressees_;  // Those whose batch is released.
  std::vector<NodeId> gathering_;
};

}  // namespace ferry::dsm::channels
