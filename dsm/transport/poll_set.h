// Sockets for one thread to sleep on, and a bell that others can ring.
//
// A socket may be in several sets. Its data then wakes only one thread: that of the first set to have added it which
// has a thread asleep. This is how a thread that waits for an answer takes over the reading with no system call, and
// why the mesh does not read through Asio, whose reactor cannot be shared in this way. The thread that is woken must
// empty the socket, as no other has been told.
#pragma once

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <array>
#include <system_error>

#include "dsm/protocol/ids.h"
#include "vm/os/file_descriptor.h"

namespace ferry::dsm {

// Of a call on descriptors, which the system may have refused to make.
inline void requireSuccess(int result) {
  if (result != 0) throw std::system_error(errno, std::generic_category());
}

class PollSet {
 public:
  static constexpr int kNoTimeout = -1;

  PollSet() { add(bell_.get(), kBell, EPOLLET); }

  void add(int socket, NodeId peer) { add(socket, peer, EPOLLEXCLUSIVE); }
  void remove(int socket) { epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, socket, nullptr); }
  void ring() { eventfd_write(bell_.get(), 1); }

  // Until a socket is readable or the bell has rung. It may return early.
  void wait(int timeoutMillis) { ready_ = epoll_wait(epoll_.get(), events_.data(), events_.size(), timeoutMillis); }

  template <typename Visitor>
  void visitReadable(Visitor visit) const {
    for (int index = 0; index < ready_; index++) {
      if (events_[index].data.u32 != kBell) visit(static_cast<NodeId>(events_[index].data.u32));
    }
  }

 private:
  friend class WakeupMask;
  static constexpr uint32_t kBell = kMaxNodes;

  void add(int descriptor, uint32_t tag, uint32_t flags) {
    epoll_event event{.events = EPOLLIN | flags, .data = {.u32 = tag}};
    requireSuccess(epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &event));
  }

  os::FileDescriptor epoll_{epoll_create1(EPOLL_CLOEXEC)};
  os::FileDescriptor bell_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  std::array<epoll_event, kMaxNodes + 1> events_{};
  int ready_ = 0;
};

}  // namespace ferry::dsm
