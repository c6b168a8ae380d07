// The directory puts the requests for a unit, or for a monitor's token, in one order. It forwards each to the last
// node that asked for ownership and does not wait for the transfer, so the requests queue up along the future owners.
//
// Invariant: a node is forwarded a request only if it owns the thing, or has asked for it and is next to get it
// after those who asked earlier.
#pragma once

#include <map>

#include "dsm/protocol/context.h"

namespace ferry::dsm {

class Directory {
 public:
  explicit Directory(Context& context) : context_(context) {}

  void on(NodeId from, const Request& request);
  void on(NodeId from, const UnlockRecord& unlock);
  void on(NodeId from, const TokenRequest& request);

  bool isIdle() const { return locked_.empty(); }

 private:
  void forward(const Request& request);

  Context& context_;
  // DISK's master does wait: it locks a record during a write fault, and these requests came meanwhile.
  std::map<UnitId, std::vector<Request>> locked_;
};

}  // namespace ferry::dsm
