// The faults that this node has raised, on their way to the program's handler. It gets them one at a time, except that
// one whose handling waits on a channel lets the next go ahead: that may be the one that it is waiting for.
#pragma once

#include "dsm/channels/context.h"

namespace ferry::dsm::channels {

class Faults {
 public:
  explicit Faults(Context& context) : context_(context) {}

  void raise(Task task) {
    context_.note(Event::Fault, task.address);
    waiting_.push_back(std::move(task));
  }

  void finish() { running_--; }
  void pause() { running_--, paused_++; }
  void resume() { running_++, paused_--; }

  void dispatch() {
    if (waiting_.empty() || running_ != 0 || paused_ >= kMostPaused) return;
    running_++;
    context_.host.run(std::move(waiting_.front()));
    waiting_.pop_front();
  }

  bool isIdle() const { return waiting_.empty() && running_ == 0 && paused_ == 0; }

 private:
  static constexpr unsigned kMostPaused = api::kMostPausedFaults;  // Each holds a thread.

  Context& context_;
  std::deque<Task> waiting_;
  unsigned running_ = 0;
  unsigned paused_ = 0;
};

}  // namespace ferry::dsm::channels
