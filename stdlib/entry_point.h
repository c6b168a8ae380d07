// Finds where a program starts. If there is no such place, one message says why and what to do, and the process ends.
#pragma once

#include <string_view>

#include "stdlib/launch.h"
#include "vm/objects/class.h"
#include "vm/threads/thread.h"

namespace ferry::stdlib {

struct EntryPoint {
  vm::Class* mainClass = nullptr;
  vm::Method* main = nullptr;  // May be inherited.
  vm::Handle arguments;
  vm::Loader* applicationLoader = nullptr;
};

vm::Result<vm::Loader*> findApplicationLoader(vm::Thread& thread);

// Runs none of the program's code.
vm::Result<EntryPoint> findEntryPoint(vm::Thread& thread, const Program& program);

[[noreturn]] void failToStart(std::string_view message);

}  // namespace ferry::stdlib
