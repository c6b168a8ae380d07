// Who called: the stack as caller-sensitive methods see it, with the machinery of reflection and method handles left
// out, so that an indirect call has the same caller as a direct one.
#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/remote/visit.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

Handle getCallerClass(Thread& thread) {
  int ownFrames = 2;  // This native, and the caller-sensitive method that asks.
  Class* caller = nullptr;
  walkStack(thread, [&](CodePosition position) {
    if (ownFrames-- <= 0 && !onlyPassesCallOn(*position.method)) caller = position.method->holder;
    return caller == nullptr;
  });
  return mirrorOf(caller);
}

Result<Handle> getClassContext(Thread& thread, Handle /*self*/) {
  std::vector<Class*> classes;
  walkWholeStack(thread, [&](CodePosition position) {
    if (!position.method->is(kNative) && !onlyPassesCallOn(*position.method))
      classes.push_back(position.method->holder);
    return true;
  });
  return newClassArray(thread, classes);
}

}  // namespace

void bindCallers(NativeRegistry& natives) {
  natives.bind<&getCallerClass>("jdk/internal/reflect/Reflection", "getCallerClass", "()Ljava/lang/Class;",
                                Site::Local);
  natives.bind<&getClassContext>("java/lang/SecurityManager", "getClassContext", "()[Ljava/lang/Class;", Site::Local);
}

}  // namespace ferry::stdlib
