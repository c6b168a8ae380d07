// The initialisation procedure of JVMS 5.5. Whoever moves a class from Loaded to Initializing runs it; others wait.
#include <fmt/core.h>

#include <algorithm>

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_linking.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/resolution.h"
#include "vm/remote/local_authority.h"
#include "vm/runtime/extension.h"
#include "vm/support/events.h"

namespace ferry::vm {
namespace {

constinit KnownMethod wrapInitializerError{"java/lang/ExceptionInInitializerError", "<init>",
                                           "(Ljava/lang/Throwable;)V"};
constinit KnownMethod describeInitializerError{"java/lang/ExceptionInInitializerError", "<init>",
                                               "(Ljava/lang/String;)V"};
constinit KnownField threadName{"java/lang/Thread", "name"};

Result<void> setConstantValues(Thread& thread, Class& type) {
  for (Field& field : type.fields) {
    uint16_t index = field.info->constantValue;
    if (index == 0) continue;
    if (field.type == BasicType::Reference) {
      HandleScope scope(thread);
      Handle string = FERRY_TRY(resolveConstant(thread, type, index));
      heap::store<Handle>(thread, type.statics(), field.offset, string);
    } else {
      heap::storeSlot(thread, type.statics(), field.offset, field.type, {.bits = type.pool().bits(index)});
    }
  }
  return {};
}

Result<void> initializeLinked(Thread& thread, Class& type);

// A stack overflow here would spoil the subclass for good, though no initialiser has run. So the supertypes of all
// but the deepest hierarchies are initialised in the stack's reserve.
Result<void> initializeSupertype(Thread& thread, Class& type) {
  constexpr int kMostUncheckedLevels = 16;
  int levels = 0;
  for (Class* next = &type; next != nullptr && !next->isInitialized(); next = next->super) levels++;
  if (levels == 0) return {};
  return levels <= kMostUncheckedLevels ? initializeLinked(thread, type) : initialize(thread, type);
}

Result<void> initializeInterfacesWithBodies(Thread& thread, Class& type, std::vector<Class*>& seen) {
  auto hasBody = [](Method* method) { return !method->is(kAbstract) && !method->is(kStatic); };
  for (Class* interface : type.interfaces) {
    if (std::ranges::find(seen, interface) != seen.end()) continue;
    FERRY_TRY(initializeInterfacesWithBodies(thread, *seen.emplace_back(interface), seen));
    if (std::ranges::any_of(interface->methods, hasBody)) FERRY_TRY(initializeSupertype(thread, *interface));
  }
  return {};
}

Result<void> runInitializers(Thread& thread, Class& type) {
  FERRY_TRY(setConstantValues(thread, type));
  if (!type.is(kInterface) && type.super != nullptr) {
    FERRY_TRY(initializeSupertype(thread, *type.super));
    std::vector<Class*> seen;
    FERRY_TRY(initializeInterfacesWithBodies(thread, type, seen));
  }
  if (Method* initializer = type.findDeclaredMethod("<clinit>", "()V")) FERRY_TRY(call(thread, *initializer, {}));
  return {};
}

Thrown fail(Thread& thread, Class& type) {
  Handle thrown = thread.takeException();
  std::string failure = "Exception " + describeThrowable(thread, thrown);
  if (thread.javaThread != nullptr) {
    Handle name = heap::load<Handle>(thread, Handle(&thread.javaThread), threadName);
    if (name) failure += fmt::format(" [in thread \"{}\"]", toModifiedUtf8(thread, name));
  }
  runConfig().authority->finishInitialization(thread, type, ClassState::Failed, failure);
  if (known::errorClass.isSupertypeOf(classOf(thrown))) return throwObject(thread, thrown);
  return throwObject(thread, FERRY_TRY(construct(thread, wrapInitializerError, {thrown})));
}

Thrown throwEarlierFailure(Thread& thread, Class& type) {
  Handle description = FERRY_TRY(newString(thread, type.initializationFailure));
  Handle cause = FERRY_TRY(construct(thread, describeInitializerError, {description}));
  return throwNew(thread, "java/lang/NoClassDefFoundError", "Could not initialize class " + type.javaName(), cause);
}

Result<void> initializeLinked(Thread& thread, Class& type) {
  HandleScope scope(thread);
  if (FERRY_TRY(runConfig().authority->claimInitialization(thread, type)) != InitializationClaim::Granted) return {};
  if (!runInitializers(thread, type).ok()) return fail(thread, type);
  runConfig().authority->finishInitialization(thread, type, ClassState::Initialized, {});
  if (tracing(Topic::Class)) emit(Topic::Class, "initialized", type.name, {});
  for (Extension* extension : runConfig().extensions) extension->classInitialized(thread, type);
  return {};
}

}  // namespace

Result<void> initializeSlowly(Thread& thread, Class& type) {
  if (thread.nativeStackIsLow()) return throwStackOverflow(thread);
  FERRY_TRY(linkClass(thread, type));
  return initializeLinked(thread, type);
}

Result<InitializationClaim> LocalAuthority::claimInitialization(Thread& thread, Class& type) {
  if (type.initializingThread == &thread) return InitializationClaim::Recursive;
  ClassState state = ClassState::Loaded;
  if (type.state.compare_exchange_strong(state, ClassState::Initializing)) {
    type.initializingThread = &thread;
    return InitializationClaim::Granted;
  }
  {
    BlockedScope blocked(thread);
    type.state.wait(ClassState::Initializing);
  }
  if (type.isInitialized()) return InitializationClaim::Done;
  return throwEarlierFailure(thread, type);
}

void LocalAuthority::finishInitialization(Thread& /*thread*/, Class& type, ClassState state, std::string_view failure) {
  type.initializationFailure = failure;
  type.initializingThread = nullptr;
  type.state = state;
  type.state.notify_all();
}

}  // namespace ferry::vm
