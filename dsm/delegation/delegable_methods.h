// Which methods may run on the node that has their receiver's data. Any choice would be correct, so these are just the
// ones that are short, and whose data is better left where it is.
#pragma once

#include <optional>

#include "vm/objects/class.h"

namespace ferry::dsm {

enum class Family : uint8_t {
  Atomic,
  Container,  // Queues, maps, semaphores and output streams.
  Barrier,
  Latch,         // A barrier that is used once.
  Synchronized,  // The synchronized methods of any other class.
};

enum class Effect : uint8_t {
  Reads,
  Writes,
  Compares,    // It writes, or returns false if another thread has come first.
  Meets,       // It waits for other threads, which are then released together.
  CountsDown,  // CountDownLatch.countDown
};

struct Delegable {
  Family family;
  Effect effect;
};

std::optional<Delegable> findDelegable(const vm::Method& method);

}  // namespace ferry::dsm
