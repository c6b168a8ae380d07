// java.lang.Object and java.lang.String.
#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/threads/monitors.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

Handle getClass(Thread& /*thread*/, Handle self) { return classOf(self).mirror(); }

Result<void> notifyOne(Thread& thread, Handle self) { return monitorNotify(thread, self, /*all=*/false); }

Result<void> notifyAll(Thread& thread, Handle self) { return monitorNotify(thread, self, /*all=*/true); }

Result<void> waitMillis(Thread& thread, Handle self, int64_t millis) {
  return monitorWait(thread, self, FERRY_TRY(timeoutNanos(thread, millis)));
}

}  // namespace

void bindObject(NativeRegistry& natives) {
  constexpr std::string_view kObject = "java/lang/Object";
  natives.bind<&getClass>(kObject, "getClass", "()Ljava/lang/Class;", Site::Local);
  natives.bind<&identityHash>(kObject, "hashCode", "()I", Site::Local);
  natives.bind<&cloneObject>(kObject, "clone", "()Ljava/lang/Object;", Site::Local);
  natives.bind<&notifyOne>(kObject, "notify", "()V", Site::Local);
  natives.bind<&notifyAll>(kObject, "notifyAll", "()V", Site::Local);
  natives.bind<&waitMillis>(kObject, "wait", "(J)V", Site::Local);

  natives.bind<&intern>("java/lang/String", "intern", "()Ljava/lang/String;", Site::Local);
  natives.bindNothing("java/lang/StringUTF16", "isBigEndian", "()Z");
}

}  // namespace ferry::stdlib
