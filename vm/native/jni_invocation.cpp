#include "vm/native/jni_invocation.h"

#include <algorithm>

#include "vm/calls/exceptions.h"
#include "vm/heap/collection.h"
#include "vm/native/jni_env.h"
#include "vm/native/jni_functions.h"
#include "vm/runtime/runtime.h"
#include "vm/threads/java_threads.h"
#include "vm/threads/monitors.h"

namespace ferry::vm {
namespace {

Object** mainGroupRoot = nullptr;

jint getEnv(JavaVM* /*vm*/, void** env, jint version) {
  *env = nullptr;
  Thread* thread = Thread::current();
  if (thread == nullptr) return JNI_EDETACHED;
  if (!isSupportedJniVersion(version)) return JNI_EVERSION;
  *env = static_cast<JNIEnv*>(&JniEnv::of(*thread));
  return JNI_OK;
}

Result<void> becomeJavaThread(Thread& thread, const JavaVMAttachArgs* request, bool daemon) {
  HandleScope scope(thread);
  Handle group = request != nullptr ? thread.root(JniEntry::objectOf(request->group)) : Handle();
  const char* name = request != nullptr && request->name != nullptr ? request->name : "";
  return createJavaThread(thread, group ? group : mainThreadGroup(), name, daemon);
}

template <bool kDaemon>
jint attachCurrentThread(JavaVM* vm, void** env, void* arguments) {
  if (Thread::current() == nullptr) {
    const auto* request = static_cast<const JavaVMAttachArgs*>(arguments);
    if (request != nullptr && !isSupportedJniVersion(request->version)) request = nullptr;
    try {
      Thread::attach(runtime().options.stackBytes);
    } catch (const std::bad_alloc&) {
      return JNI_ENOMEM;
    }
    Thread& thread = *Thread::current();
    if (!becomeJavaThread(thread, request, kDaemon).ok()) {
      thread.pendingException = nullptr;
      thread.detach();
      return JNI_ERR;
    }
    JniEnv::of(thread).wasAttachedByJni = true;
    thread.block();
  }
  return getEnv(vm, env, JNI_VERSION_10);
}

void releaseHeldMonitors(JniEnv& env) {
  Thread& thread = env.thread;
  HandleScope scope(thread);
  Handle uncaught = thread.takeException();
  for (Object** root : env.heldMonitors) {
    if (holdsMonitor(thread, Handle(root))) (void)monitorExit(thread, Handle(root));
    releaseGlobalRoot(root);
  }
  thread.pendingException = uncaught.get();
}

jint detachCurrentThread(JavaVM* /*vm*/) {
  Thread* thread = Thread::current();
  if (thread == nullptr) return JNI_OK;
  JniEnv& env = JniEnv::of(*thread);
  if (!env.wasAttachedByJni || thread->topFrame != nullptr) return JNI_ERR;
  thread->unblock();
  releaseHeldMonitors(env);
  endJavaThread(*thread);
  thread->detach();
  return JNI_OK;
}

// The VM belongs to the `vm` command, and ends with the process.
jint destroyJavaVm(JavaVM* /*vm*/) { return JNI_ERR; }

constexpr JNIInvokeInterface_ kInvocationFunctions{
    .reserved0 = nullptr,
    .reserved1 = nullptr,
    .reserved2 = nullptr,
    .DestroyJavaVM = destroyJavaVm,
    .AttachCurrentThread = attachCurrentThread<false>,
    .DetachCurrentThread = detachCurrentThread,
    .GetEnv = getEnv,
    .AttachCurrentThreadAsDaemon = attachCurrentThread<true>,
};

constinit JavaVM theJavaVm{&kInvocationFunctions};

jint getVersion(JNIEnv* /*env*/) { return JNI_VERSION_10; }

jint getJavaVm(JNIEnv* /*env*/, JavaVM** vm) {
  *vm = &theJavaVm;
  return JNI_OK;
}

jint enterMonitor(JNIEnv* env, jobject reference) {
  JniEntry vm(env);
  Handle object = vm.handle(reference);
  if (!object) {
    (void)throwNullPointer(vm.thread);
    return JNI_ERR;
  }
  enterLastingMonitor(vm.thread, object);
  if (vm.env.wasAttachedByJni) vm.env.heldMonitors.push_back(newGlobalRoot(object.get()));
  return JNI_OK;
}

jint exitMonitor(JNIEnv* env, jobject reference) {
  JniEntry vm(env);
  Handle object = vm.handle(reference);
  Result<void> exited = object ? exitLastingMonitor(vm.thread, object) : Result<void>(throwNullPointer(vm.thread));
  if (!exited.ok()) return JNI_ERR;
  std::vector<Object**>& held = vm.env.heldMonitors;
  auto root = std::ranges::find(held, object.get(), [](Object** each) { return *each; });
  if (root != held.end()) {
    releaseGlobalRoot(*root);
    held.erase(root);
  }
  return JNI_OK;
}

}  // namespace

bool isSupportedJniVersion(int32_t version) {
  constexpr int32_t kVersions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                   JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10};
  return std::ranges::count(kVersions, version) != 0;
}

void setMainThreadGroup(Handle group) { mainGroupRoot = newGlobalRoot(group.get()); }

Handle mainThreadGroup() {
  FERRY_ASSERT(mainGroupRoot != nullptr);
  return Handle(mainGroupRoot);
}

void addInvocationFunctions(JNINativeInterface_& table) {
  table.GetVersion = getVersion;
  table.GetJavaVM = getJavaVm;
  table.MonitorEnter = enterMonitor;
  table.MonitorExit = exitMonitor;
}

}  // namespace ferry::vm

jint JNI_GetCreatedJavaVMs(JavaVM** vms, jsize capacity, jsize* count) {
  if (capacity > 0) vms[0] = &ferry::vm::theJavaVm;
  if (count != nullptr) *count = 1;
  return JNI_OK;
}

jint JNI_GetDefaultJavaVMInitArgs(void* arguments) {
  return ferry::vm::isSupportedJniVersion(static_cast<JavaVMInitArgs*>(arguments)->version) ? JNI_OK : JNI_EVERSION;
}

// Only a library that this VM has loaded can get here, and a process holds one VM.
jint JNI_CreateJavaVM(JavaVM** /*vm*/, void** /*env*/, void* /*arguments*/) { return JNI_EEXIST; }
