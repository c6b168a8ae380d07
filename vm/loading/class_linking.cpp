// Linking takes no lock. It changes nothing that a second thread's linking of the same class would not.
#include "vm/loading/class_linking.h"

#include "vm/calls/exceptions.h"
#include "vm/calls/known.h"
#include "vm/loading/loader_constraints.h"
#include "vm/remote/local_authority.h"
#include "vm/runtime/runtime.h"

namespace ferry::vm {
namespace {

// Reflection's generated classes extend it, and break the rules on purpose.
constinit KnownClass magicAccessorClass{"jdk/internal/reflect/MagicAccessorImpl"};

// JVMS 5.4.2: a method and each that it overrides must mean the same classes by the names in their descriptor.
Result<void> constrainOverriders(Thread& thread, Class& type) {
  if (type.is(kInterface)) return {};
  Method** vtable = type.hub->vtable();
  auto constrain = [&](Method& overrider, Method& overridden) {
    return constrainLoaders(thread, *overrider.holder, *overridden.holder, *overridden.info);
  };
  const Hub& super = *type.super->hub;
  for (uint32_t index = 0; index < super.vtableLength; index++) {
    if (vtable[index] != super.vtable()[index]) FERRY_TRY(constrain(*vtable[index], *super.vtable()[index]));
  }
  for (Class* interface : type.allInterfaces) {
    if (super.isSubtypeOf(*interface->hub)) continue;
    for (Method* method : interface->methods) FERRY_TRY(constrain(*selectMethod(*type.hub, *method), *method));
  }
  return {};
}

}  // namespace

Result<void> linkSlowly(Thread& thread, Class& type) {
  if (type.file == nullptr) return {};
  if (thread.nativeStackIsLow()) return throwStackOverflow(thread);
  HandleScope scope(thread);
  return runConfig().authority->linkClass(thread, type);
}

Result<void> checkForLinking(Thread& thread, Class& type) {
  FERRY_TRY(linkClass(thread, *type.super));
  for (Class* interface : type.interfaces) FERRY_TRY(linkClass(thread, *interface));
  if (!magicAccessorClass.isSupertypeOf(type)) FERRY_TRY(runtime().verifyClass(thread, type));
  return constrainOverriders(thread, type);
}

Result<void> LocalAuthority::linkClass(Thread& thread, Class& type) {
  FERRY_TRY(checkForLinking(thread, type));
  type.isLinked = true;
  return {};
}

}  // namespace ferry::vm
