// Grants slots and shares of device memory to processes (Moore's run-time resource manager). It has no sockets: `vm
// manager` feeds it requests, and so does a VM that finds no daemon. No data of a call passes through it.
//
//   join BYTES                                         -> SHARE_BYTES IDLE_MILLIS
//   acquire ID NAME LIBRARY IMAGE (keep|evict) [SLOT]  -> granted SLOT DEVICE ADDRESS INDEX (loaded|found) | refused
//   WHY release SLOT failed SLOT                                        -> WHAT_BECAME_OF_THE_DEVICE status -> TEXT
//
// `keep` leaves every configured kernel where it is. The optional SLOT is one of the client's own that may be reused.
//
// Invariant: a slot has at most one owner, and keeps its kernel when that lets go.
#pragma once

#include <map>

#include "hwbridge/manager/device_list.h"
#include "hwbridge/manager/messages.h"

namespace ferry::hwbridge {

class ResourceManager {
 public:
  using Peer = Server::Peer;

  explicit ResourceManager(const DeviceList& list);

  void add(const DeviceDescription& description);
  bool knows(const std::string& library) const;
  // As Server::Answer.
  Message answer(Peer client, const Message& request);
  // Takes back all that it holds.
  void forget(Peer client);

 private:
  struct Device : DeviceDescription {
    uint64_t grantedBytes = 0;
    uint64_t recoveries = 0;
    bool isInPool = true;
  };

  struct Slot {
    size_t device;
    uint32_t index;
    std::string kernelId;  // Empty if the slot is.
    std::string kernelName;
    std::optional<Peer> owner;
    uint64_t releasedAt = 0;
  };

  struct Share {
    size_t device;
    uint64_t bytes;
  };

  struct Wish {
    const std::string& id;
    const std::string& name;
    const std::string& library;
    const std::string& image;
    bool mayEvict;
    const Slot* offered;
  };

  Message join(Peer client, uint64_t wantedBytes);
  Message acquire(Peer client, const Wish& wish);
  Slot* bestSlot(Peer client, const Wish& wish, const std::vector<bool>& isAble);
  Slot& ownSlot(Peer client, const std::string& number);
  void release(Slot& slot);
  std::string recover(size_t device);
  std::string status() const;

  uint64_t idleMillis_;
  std::vector<Device> devices_;
  std::vector<Slot> slots_;
  std::map<uint64_t, Share> shares_;  // By client.
  uint64_t releases_ = 0;
  uint64_t reconfigurations_ = 0;
};

}  // namespace ferry::hwbridge
