// This node's translation table: from the virtual addresses that it has issued to the places of their ends.
//
// An end tells the table of a new place only once it is there. So an entry may be behind but is never ahead, and a node
// that has been bounced can wait here for a later epoch.
#pragma once

#include <bitset>
#include <map>

#include "dsm/channels/faults.h"

namespace ferry::dsm::channels {

class Table {
 public:
  Table(Context& context, Faults& faults) : context_(context), faults_(faults) {}

  void on(NodeId from, const Allocate& allocate);
  void on(NodeId from, const Bind& bind);
  void on(NodeId from, const Unbind& unbind);
  void on(NodeId from, const Lookup& lookup);

  // The name server's turn.
  void answerLookups();
  // The handler of the address's fault has returned.
  void refuseIfUnbound(Address address);

  size_t size() const { return entries_.size(); }
  bool isIdle() const { return held_.empty() && forNameServer_.empty(); }

 private:
  struct Question {
    NodeId from;
    Lookup lookup;
  };

  // A range costs one bit for each address until that is used.
  struct Reservation {
    uint32_t type;
    uint32_t count;
    // By place, in words of 64 bits, so that a large range costs nothing until it is used.
    std::unordered_map<size_t, std::bitset<64>> bound = {};

    void bind(size_t place) { bound[place / 64].set(place % 64); }
    bool wasBound(size_t place) const { return bound.contains(place / 64) && bound.at(place / 64).test(place % 64); }
  };

  void answer(const Question& question);
  void answerWithoutEntry(const Question& question);
  void reply(const Question& question, Status status, Route route = {});
  std::vector<Question> takeHeld(Address address);
  // The range that has the address, and its place there. Null if there is none.
  std::pair<Reservation*, size_t> findReservation(Address address);

  Context& context_;
  Faults& faults_;
  Address next_ = firstAddressOf(context_.self);
  std::unordered_map<Address, Route> entries_;
  std::map<Address, Reservation> reservations_;
  std::unordered_map<Address, std::vector<Question>> held_;
  std::vector<Question> forNameServer_;
};

}  // namespace ferry::dsm::channels
