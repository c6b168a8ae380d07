#include "stdlib/native/natives.h"

#include "stdlib/native/misc/misc.h"

namespace ferry::stdlib {

void bindAllNatives(vm::NativeRegistry& natives) {
  bindAccessController(natives);
  bindAssertions(natives);
  bindClass(natives);
  bindClassLoader(natives);
  bindClassNesting(natives);
  bindMath(natives);
  bindModule(natives);
  bindObject(natives);
  bindReference(natives);
  bindStackTrace(natives);
  bindStackWalker(natives);
  bindSystem(natives);
  bindThread(natives);
  bindArray(natives);
  bindCallers(natives);
  bindConstantPool(natives);
  bindInvocation(natives);
  bindMembers(natives);
  bindMemberName(natives);
  bindMethodHandle(natives);
  bindMisc(natives);
}

}  // namespace ferry::stdlib
