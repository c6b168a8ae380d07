// The frames that have been read but not yet delivered. Any thread may deliver, but only one at a time does, so
// frames keep their order. A thread that finds another at it leaves its frames to that one, and never waits.
#pragma once

#include <deque>

#include "dsm/transport/buffer_pool.h"
#include "dsm/transport/mesh.h"

namespace ferry::dsm {

class Inbox {
 public:
  explicit Inbox(BufferPool& pool) : pool_(pool) {}

  void setReceiver(Receiver* receiver) {
    std::lock_guard lock(mutex_);
    receiver_ = receiver;
  }

  void add(NodeId from, Buffer frame) {
    std::lock_guard lock(mutex_);
    items_.push_back({from, std::move(frame)});
    seemsEmpty_.store(false, std::memory_order_relaxed);
  }

  // Without the lock, and so sure to count only the frames that this thread has added.
  bool seemsEmpty() const { return seemsEmpty_.load(std::memory_order_relaxed); }

  // Ticks do not pile up behind a busy receiver.
  void addTick() {
    std::lock_guard lock(mutex_);
    if (!std::exchange(hasTick_, true)) items_.emplace_back();
    seemsEmpty_.store(items_.empty(), std::memory_order_relaxed);
  }

  // True if it left off with frames that no other thread is going to deliver.
  template <typename Predicate>
  bool deliverUntil(Predicate hasOtherWork) {
    std::unique_lock lock(mutex_);
    if (isDelivering_) return false;
    isDelivering_ = true;
    while (receiver_ != nullptr && !items_.empty() && !hasOtherWork()) deliverFirst(lock);
    isDelivering_ = false;
    return !items_.empty();
  }

 private:
  struct Item {
    NodeId from = 0;
    Buffer frame;  // A tick has none.
  };

  void deliverFirst(std::unique_lock<std::mutex>& lock) {
    Item item = std::move(items_.front());
    items_.pop_front();
    seemsEmpty_.store(items_.empty(), std::memory_order_relaxed);
    bool isTick = item.frame.data == nullptr;
    if (isTick) hasTick_ = false;
    Receiver& receiver = *receiver_;
    lock.unlock();
    if (isTick) {
      receiver.tick();
    } else {
      receiver.receive(item.from, item.frame.bytes());
      pool_.give(std::move(item.frame));
    }
    lock.lock();
  }

  BufferPool& pool_;
  std::mutex mutex_;
  Receiver* receiver_ = nullptr;
  std::deque<Item> items_;
  std::atomic<bool> seemsEmpty_ = true;
  bool hasTick_ = false;
  bool isDelivering_ = false;
};

}  // namespace ferry::dsm
