// A worker's frames for other workers, each of which waits until the master has confirmed the batches of raw writes
// that were sent before it. It does not wait for later ones, so a thread that keeps writing holds up no frame for long.
#pragma once

#include <deque>

#include "dsm/heap/coding.h"

namespace ferry::dsm {

class HeldFrames {
 public:
  void noteBatch() { batches_++; }
  bool mustHold() const { return confirmed_ < batches_; }
  void hold(NodeId to, ByteSpan frame) { frames_.push_back({batches_, to, Bytes(frame.begin(), frame.end())}); }

  // For the oldest batch. Calls `send(to, frame)` for the frames that waited for nothing else, in order.
  template <typename Send>
  void confirm(Send send) {
    require(confirmed_ < batches_);
    confirmed_++;
    for (; !frames_.empty() && frames_.front().batchesBefore <= confirmed_; frames_.pop_front()) {
      send(frames_.front().to, frames_.front().bytes);
    }
  }

 private:
  struct Held {
    uint64_t batchesBefore;
    NodeId to;
    Bytes bytes;
  };

  uint64_t batches_ = 0;
  uint64_t confirmed_ = 0;
  std::deque<Held> frames_;
};

}  // namespace ferry::dsm
