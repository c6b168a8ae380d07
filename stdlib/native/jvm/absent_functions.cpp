// A library that calls a function on the list gets zero and an error that names it, which the program may catch.
#include "stdlib/native/jvm/exports.h"
#include "vm/native/jni_env.h"
#include "vm/runtime/exceptions.h"

using namespace ferry::vm;

namespace {

[[gnu::noinline]] intptr_t refuse(const char* name) {
  std::string message = std::string("Ferry does not implement ") + name;
  if (Thread::current() == nullptr) ferry::fatal(message.c_str());
  JniEntry vm(&JniEnv::of(*Thread::current()));
  (void)throwNew(vm.thread, "java/lang/UnsatisfiedLinkError", message);
  return 0;
}

}  // namespace

#define ABSENT(name) \
  FERRY_JVM_EXPORT intptr_t name() { return refuse(#name); }
#include "stdlib/native/jvm/absent_functions.def"
#undef ABSENT
