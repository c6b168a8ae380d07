// Call sites, and the declarations of MethodHandle's invokers. Real invocations are linked in vm/loading.
//
// Invariant: CallSite.target is declared final but changes here, so compiled code must always load it.
#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constinit KnownField callSiteTarget{"java/lang/invoke/CallSite", "target"};

void setTarget(Thread& thread, Handle site, Handle target) {
  heap::store<Handle>(thread, site, callSiteTarget, target, heap::Order::Volatile);
}

// Only reflection and JNI reach the declared method, and they have no call site to take a type from.
Result<Handle> refuseInvoke(Thread& thread, Handle /*self*/, Handle /*arguments*/) {
  return throwUnsupported(thread, "MethodHandle.invoke cannot be invoked reflectively");
}

Result<Handle> refuseInvokeExact(Thread& thread, Handle /*self*/, Handle /*arguments*/) {
  return throwUnsupported(thread, "MethodHandle.invokeExact cannot be invoked reflectively");
}

}  // namespace

void bindMethodHandle(NativeRegistry& natives) {
  constexpr std::string_view kMethodHandle = "java/lang/invoke/MethodHandle";
  natives.bind<&refuseInvoke>(kMethodHandle, "invoke", "([Ljava/lang/Object;)Ljava/lang/Object;", Site::Local);
  natives.bind<&refuseInvokeExact>(kMethodHandle, "invokeExact", "([Ljava/lang/Object;)Ljava/lang/Object;",
                                   Site::Local);

  constexpr std::string_view kNatives = "java/lang/invoke/MethodHandleNatives";
  natives.bind<&setTarget>(kNatives, "setCallSiteTargetNormal",
                           "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V", Site::Local);
  natives.bind<&setTarget>(kNatives, "setCallSiteTargetVolatile",
                           "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V", Site::Local);
  natives.bindNothing(kNatives, "registerNatives", "()V");
  // The VM keeps nothing about a call site, and has no table of constants for the library's assertions to compare.
  natives.bindNothing(kNatives, "clearCallSiteContext", "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V");
  natives.bindNothing(kNatives, "getNamedCon", "(I[Ljava/lang/Object;)I");
}

}  // namespace ferry::stdlib
