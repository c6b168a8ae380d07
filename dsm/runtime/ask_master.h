// Calls a function of one of the VM's local implementations on the master:
//
//   return askMaster<&vm::LocalAuthority::findMethod>(thread, id);
#pragma once

#include "vm/remote/remote_call.h"

namespace ferry::dsm {

// A member function as a plain one. The local implementations have no state, so any instance will do.
template <auto kMember>
struct Unbound;

template <typename Local, typename Returned, typename... Parameters,
          Returned (Local::*kMember)(vm::Thread&, Parameters...)>
struct Unbound<kMember> {
  static Returned call(vm::Thread& thread, Parameters... parameters) {
    return (Local().*kMember)(thread, parameters...);
  }
};

template <auto kMember, typename... Arguments>
auto askMaster(vm::Thread& thread, Arguments&&... arguments) {
  return vm::callOnMaster<&Unbound<kMember>::call>(thread, std::forward<Arguments>(arguments)...);
}

}  // namespace ferry::dsm
