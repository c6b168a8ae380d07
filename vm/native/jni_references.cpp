// JNI: local, global and weak references, and the pending exception.
#include <cstdio>
#include <cstdlib>

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/allocation.h"
#include "vm/heap/collection.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_loading.h"
#include "vm/native/jni_env.h"
#include "vm/native/jni_functions.h"

namespace ferry::vm {
namespace {

constinit KnownMethod printStackTrace{"java/lang/Throwable", "printStackTrace", "()V"};
constinit KnownField threadName{"java/lang/Thread", "name"};

// The most that native code may ask for at once, as on `java`. It may make any number without asking.
constexpr jint kMaxLocalCapacity = 1 << 16;

jint ensureLocalCapacity(JNIEnv* /*env*/, jint capacity) {
  return capacity >= 0 && capacity <= kMaxLocalCapacity ? JNI_OK : JNI_ERR;
}

jint pushLocalFrame(JNIEnv* env, jint capacity) {
  if (ensureLocalCapacity(env, capacity) != JNI_OK) return JNI_ERR;
  RawJniEntry vm(env);
  vm.env.pushFrame(JniEnv::FrameOwner::NativeCode);
  return JNI_OK;
}

jobject popLocalFrame(JNIEnv* env, jobject result) {
  RawJniEntry vm(env);
  Object* kept = JniEntry::objectOf(result);
  if (vm.env.frameOwner() == JniEnv::FrameOwner::NativeCode) vm.env.popFrame();
  return vm.env.newLocal(kept);
}

jobject newLocalRef(JNIEnv* env, jobject reference) {
  RawJniEntry vm(env);
  return vm.env.newLocal(JniEntry::objectOf(reference));
}

void deleteLocalRef(JNIEnv* env, jobject reference) {
  RawJniEntry vm(env);
  vm.env.deleteLocal(reference);
}

template <RootStrength kStrength>
jobject newGlobalRef(JNIEnv* env, jobject reference) {
  RawJniEntry vm(env);
  Object* object = JniEntry::objectOf(reference);
  if (object == nullptr) return nullptr;
  if (!areGlobalRootsScarce(kStrength)) return JniEntry::referenceTo(newGlobalRoot(object, kStrength));
  (void)throwOutOfMemory(vm.thread, "too many global references of JNI");
  return nullptr;
}

void deleteGlobalRef(JNIEnv* env, jobject reference) {
  RawJniEntry vm(env);
  if (reference != nullptr) releaseGlobalRoot(JniEntry::rootOf(reference));
}

jobjectRefType getObjectRefType(JNIEnv* env, jobject reference) {
  RawJniEntry vm(env);
  if (reference == nullptr) return JNIInvalidRefType;
  std::optional<RootStrength> strength = globalRootStrength(JniEntry::rootOf(reference));
  if (!strength) return JNILocalRefType;
  return *strength == RootStrength::Strong ? JNIGlobalRefType : JNIWeakGlobalRefType;
}

jboolean isSameObject(JNIEnv* env, jobject first, jobject second) {
  RawJniEntry vm(env);
  return JniEntry::objectOf(first) == JniEntry::objectOf(second);
}

jint throwGiven(JNIEnv* env, jthrowable throwable) {
  JniEntry vm(env);
  (void)(throwable != nullptr ? throwObject(vm.thread, vm.handle(throwable)) : throwNullPointer(vm.thread));
  return JNI_OK;
}

Result<Handle> newThrowable(Thread& thread, Class& type, const char* message) {
  std::string descriptor = message != nullptr ? "(Ljava/lang/String;)V" : "()V";
  Method* constructor = type.findDeclaredMethod("<init>", descriptor);
  if (constructor == nullptr) {
    return throwNew(thread, "java/lang/NoSuchMethodError", sourceSignature(type, "<init>", descriptor));
  }
  Handle throwable = FERRY_TRY(newInstance(thread, type));
  std::vector<Value> arguments{throwable};
  if (message != nullptr) arguments.emplace_back(FERRY_TRY(newString(thread, message)));
  FERRY_TRY(call(thread, *constructor, arguments));
  return throwable;
}

jint throwNewOf(JNIEnv* env, jclass type, const char* message) {
  JniEntry vm(env);
  Result<Handle> throwable = newThrowable(vm.thread, vm.type(type), message);
  if (!throwable.ok()) return JNI_ERR;
  (void)throwObject(vm.thread, throwable.value());
  return JNI_OK;
}

jthrowable exceptionOccurred(JNIEnv* env) {
  RawJniEntry vm(env);
  return static_cast<jthrowable>(vm.env.newLocal(vm.thread.pendingException));
}

jboolean exceptionCheck(JNIEnv* env) {
  // A collection may move the exception meanwhile, but never makes it null.
  return __atomic_load_n(&JniEnv::from(env).thread.pendingException, __ATOMIC_RELAXED) != nullptr;
}

void exceptionClear(JNIEnv* env) {
  RawJniEntry vm(env);
  vm.thread.pendingException = nullptr;
}

void exceptionDescribe(JNIEnv* env) {
  RawJniEntry vm(env);
  Thread& thread = vm.thread;
  HandleScope scope(thread);
  Handle throwable = thread.takeException();
  if (!throwable) return;
  Handle name = heap::load<Handle>(thread, Handle(&thread.javaThread), threadName);
  std::fprintf(stderr, "Exception in thread \"%s\" ", toModifiedUtf8(thread, name).c_str());
  if (!call(thread, printStackTrace, {throwable}).ok()) thread.pendingException = nullptr;
}

void fatalError(JNIEnv* /*env*/, const char* message) {
  std::fprintf(stderr, "FATAL ERROR in native method: %s\n", message);
  std::abort();
}

}  // namespace

void addReferenceFunctions(JNINativeInterface_& table) {
  table.EnsureLocalCapacity = ensureLocalCapacity;
  table.PushLocalFrame = pushLocalFrame;
  table.PopLocalFrame = popLocalFrame;
  table.NewLocalRef = newLocalRef;
  table.DeleteLocalRef = deleteLocalRef;
  table.NewGlobalRef = newGlobalRef<RootStrength::Strong>;
  table.DeleteGlobalRef = deleteGlobalRef;
  table.NewWeakGlobalRef = newGlobalRef<RootStrength::Weak>;
  table.DeleteWeakGlobalRef = deleteGlobalRef;
  table.GetObjectRefType = getObjectRefType;
  table.IsSameObject = isSameObject;
  table.Throw = throwGiven;
  table.ThrowNew = throwNewOf;
  table.ExceptionOccurred = exceptionOccurred;
  table.ExceptionCheck = exceptionCheck;
  table.ExceptionClear = exceptionClear;
  table.ExceptionDescribe = exceptionDescribe;
  table.FatalError = fatalError;
}

}  // namespace ferry::vm
