// The side that asks: it translates an address, takes a request to the end there, and starts again if the end has left.
// It also holds the translation cache, and the credits that let a send go out with no answer.
//
// A request keeps its value until it is answered, and a bounce leaves no trace at the end. That is why a move can
// neither lose a message nor double it.
#pragma once

#include <map>

#include "dsm/channels/context.h"

namespace ferry::dsm::channels {

class Requests {
 public:
  explicit Requests(Context& context) : context_(context) {}

  Ticket start(Request request, Completion completion);
  bool spendCredit(Address address, Value& value);
  void allocate(uint32_t type, uint32_t reserved, Completion completion);
  // These two do nothing to a request that has been answered.
  void hurry(Ticket ticket);
  void withdraw(Ticket ticket);

  void on(NodeId from, Reply& reply);
  void on(NodeId from, const Translation& translation);
  void on(NodeId from, const Grant& grant);
  void on(NodeId from, const Recall& recall);

  bool isPending(Ticket ticket) const { return pending_.contains(ticket); }
  size_t cachedRoutes() const { return routes_.size(); }
  bool isIdle() const { return pending_.empty(); }

 private:
  struct Pending {
    Request request;
    Completion completion;
    Epoch epoch = 0;                   // Of the last place that it was sent to.
    std::optional<NodeId> asked = {};  // Empty while it is being translated.
    uint64_t turn = 0;                 // Among the Sends that have been asked for.
  };

  struct Credits {
    NodeId lessor = 0;
    uint32_t count = 0;
  };

  void translate(Pending& pending);
  void follow(Pending& pending, const Route& route);
  void complete(Reply reply);

  Context& context_;
  Ticket lastTicket_ = 0;
  std::unordered_map<Ticket, Pending> pending_;
  uint64_t lastTurn_ = 0;
  std::map<std::pair<Address, uint64_t>, Ticket> unansweredSends_;  // By address and turn.
  std::unordered_map<Address, Route> routes_;
  std::unordered_map<Address, Credits> credits_;  // None is zero.
};

}  // namespace ferry::dsm::channels
