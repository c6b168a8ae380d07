// The threads that carry out the Exchange's tasks: one crew for the slots, one for faults, and the name server.
//
// The Exchange decides how many tasks run, so a task never waits here. A thread is started when none is idle, which
// happens beyond the number of slots only while handlers are paused; such a thread ends when it has been idle a while.
#pragma once

#include "dsm/runtime/channel_port.h"

namespace ferry::dsm {

class Carriers final : public channels::Host {
 public:
  Carriers(const channels::Config& config, ChannelPort& port);

  // The body of a thread that is there from the start. It fails the tasks for which no other thread could be started.
  [[noreturn]] void failRefusedTasks(vm::Thread& thread);

  // What the calling thread is doing. Null unless it is one of these.
  static const channels::Task* ownTask();

 private:
  struct Carrier {
    ChannelPort::Signal hasTask;
    channels::Task task;
  };

  struct Crew {
    std::string_view name;
    size_t permanentSize;
    size_t size = 0;
    std::vector<Carrier*> idle = {};  // The last to finish is the first to go on, since it may be reading the sockets.
  };

  void run(channels::Task task) override;
  void note(channels::Event event, channels::Address address, NodeId peer) override {
    vm::noteChannelEvent(event, address, peer);
  }

  void work(Crew& crew, Carrier& self);
  bool awaitTask(vm::Thread& thread, Crew& crew, Carrier& self);
  void refuse(Crew& crew, channels::Task task);

  ChannelPort& port_;
  std::mutex refusalMutex_;  // Not the port's, since a thread that could not attach itself takes it.
  std::vector<std::pair<Crew*, channels::Task>> refused_;
  vm::Permit hasRefused_;
  Crew slots_;
  Crew faults_{"Ferry Faults", 1};
  Crew nameServer_{"Ferry Name Server", 1};
};

}  // namespace ferry::dsm
