// The two ways to steer a running program: from inside it, and from `vm ctl`.
#pragma once

#include "hwbridge/mapping/interceptor.h"
#include "vm/native/native_registry.h"

namespace ferry::hwbridge {

// For ferry.Mapping and ferry.Async.
void bindMappingNatives(vm::NativeRegistry& natives, Interceptor& interceptor);

// Answers `vm ctl` from a thread of its own. If there can be no socket, it warns and the program goes on.
void openControlSocket(Interceptor& interceptor, vm::Loader& loader, const std::string& program);
void removeControlSocket();

}  // namespace ferry::hwbridge
