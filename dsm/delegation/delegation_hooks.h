// Puts a dispatcher in the delegable methods of a class once they have caused waits, and takes it out again when
// nothing comes of it. A method with a dispatcher is not inlined, so a program that does not need one should not have
// one.
#pragma once

#include <mutex>
#include <unordered_map>

#include "dsm/delegation/delegable_methods.h"
#include "vm/threads/thread.h"

namespace ferry::dsm {

class DelegationHooks {
 public:
  // Gets the calls whose receiver is shared. That of a static method is its class.
  class Handler {
   public:
    virtual vm::Slot handle(vm::Thread& thread, vm::Method& method, Delegable delegable, vm::Slot* arguments) = 0;

   protected:
    ~Handler() = default;
  };

  explicit DelegationHooks(Handler& handler) : handler_(handler) {}

  // The thread has waited for another node, perhaps in a delegable method. This neither blocks nor collects.
  void noteWait(vm::Thread& thread);
  // A call has been delegated, from this node or to it. The hooks stay while that goes on. May collect.
  void noteUse(vm::Thread& thread, vm::Class& type);

 private:
  class Hook;
  struct ClassHooks;

  ClassHooks& hooksOf(const vm::Class& type);
  void installSoon(vm::Class& type, ClassHooks& hooks);
  static void install(vm::Thread& thread, vm::Class& type, ClassHooks& hooks);
  static void removeIfUnused(vm::Thread& thread, vm::Class& type, ClassHooks& hooks);

  Handler& handler_;
  std::mutex mutex_;
  std::unordered_map<uint32_t, ClassHooks*> classes_;  // By id. Never freed, since a thread may still be in a hook.
};

}  // namespace ferry::dsm
