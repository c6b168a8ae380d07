#include "stdlib/boot.h"

#include <unistd.h>

#include "stdlib/native/java_values.h"
#include "vm/native/jni_invocation.h"
#include "vm/runtime/runtime.h"
#include "vm/threads/java_threads.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constinit KnownMethod newSystemGroup{"java/lang/ThreadGroup", "<init>", "()V"};
constinit KnownMethod newChildGroup{"java/lang/ThreadGroup", "<init>",
                                    "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
constinit KnownMethod startCoreLibrary{"java/lang/System", "initPhase1", "()V"};
constinit KnownMethod startModuleSystem{"java/lang/System", "initPhase2", "(ZZ)I"};
constinit KnownMethod startSystemClassLoader{"java/lang/System", "initPhase3", "()V"};

constexpr std::string_view kUnsafeConstants = "jdk/internal/misc/UnsafeConstants";
constinit KnownField addressSize{kUnsafeConstants, "ADDRESS_SIZE0"};
constinit KnownField pageSize{kUnsafeConstants, "PAGE_SIZE"};
constinit KnownField unalignedAccess{kUnsafeConstants, "UNALIGNED_ACCESS"};

Result<void> initializeEach(Thread& thread, std::initializer_list<std::string_view> classNames) {
  for (std::string_view name : classNames) FERRY_TRY(KnownClass(name).get(thread));
  return {};
}

Result<Handle> createMainThread(Thread& thread) {
  Handle systemGroup = FERRY_TRY(construct(thread, newSystemGroup));
  Handle name = FERRY_TRY(newString(thread, "main"));
  Handle mainGroup = FERRY_TRY(construct(thread, newChildGroup, {Handle(), systemGroup, name}));
  setMainThreadGroup(mainGroup);
  FERRY_TRY(createMainThread(thread, mainGroup));
  return mainGroup;
}

// The class's initialiser writes zeros, and expects the VM to overwrite them before Unsafe reads them.
Result<void> describeMachineToUnsafe(Thread& thread) {
  FERRY_TRY(initializeEach(thread, {kUnsafeConstants}));
  storeStatic<int32_t>(thread, addressSize, sizeof(void*));
  storeStatic<int32_t>(thread, pageSize, getpagesize());
  storeStatic<bool>(thread, unalignedAccess, true);
  return {};
}

}  // namespace

Result<Handle> bootLibrary(Thread& thread) {
  FERRY_TRY(initializeEach(thread, {"java/lang/String", "java/lang/System", "java/lang/Class"}));
  Handle mainGroup = FERRY_TRY(createMainThread(thread));
  FERRY_TRY(describeMachineToUnsafe(thread));
  // Finalizer's initialiser starts the threads that process references.
  FERRY_TRY(initializeEach(thread, {"java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"}));
  FERRY_TRY(call(thread, startCoreLibrary));
  FERRY_TRY(prepareResourceErrors(thread));
  // These report that a class is missing or has failed. A full stack or heap must not be able to spoil them too.
  FERRY_TRY(initializeEach(thread, {"java/lang/ClassNotFoundException", "java/lang/ExceptionInInitializerError",
                                    "java/lang/NoClassDefFoundError"}));

  Value failure = FERRY_TRY(call(thread, startModuleSystem, {/*printToStderr=*/1, /*printStackTrace=*/0}));
  if (failure.primitive.i != 0) exitProcess(1);  // The library has said why.
  FERRY_TRY(call(thread, startSystemClassLoader));
  return mainGroup;
}

}  // namespace ferry::stdlib
