// A library that calls a function on the list gets zero and an error that names it, which the program may catch.
#include <array>

#include "stdlib/native/jvm/exports.h"
#include "vm/calls/exceptions.h"
#include "vm/native/jni_env.h"

using namespace ferry::vm;

namespace {

[[gnu::noinline]] intptr_t refuse(const char* name) {
  std::string message = std::string("Ferry does not implement ") + name;
  if (Thread::current() == nullptr) ferry::fatal(message.c_str());
  JniEntry vm(&JniEnv::of(*Thread::current()));
  (void)throwNew(vm.thread, "java/lang/UnsatisfiedLinkError", message);
  return 0;
}

jint managementVersion() { return 0x20030000; }
intptr_t refuseManagement() { return refuse("this part of java.lang.management"); }

}  // namespace

// The management libraries load only if they get a table of functions whose third tells its version. The queries that
// Ferry answers are bound in the VM, and never come here.
FERRY_JVM_EXPORT const void* JVM_GetManagement(jint /*version*/) {
  static const auto functions = [] {
    std::array<void*, 64> table;
    table.fill(reinterpret_cast<void*>(refuseManagement));
    table[2] = reinterpret_cast<void*>(managementVersion);
    return table;
  }();
  return functions.data();
}

#define ABSENT(name) \
  FERRY_JVM_EXPORT intptr_t name() { return refuse(#name); }
#include "stdlib/native/jvm/absent_functions.def"
#undef ABSENT
