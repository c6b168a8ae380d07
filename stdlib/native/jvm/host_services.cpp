// What the JDK's libraries ask of the VM that has nothing to do with the heap: libraries, locks and formatting.
#include <dlfcn.h>
#include <jni.h>
#include <sched.h>

#include <cstdarg>
#include <cstdio>
#include <mutex>

#include "stdlib/native/jvm/exports.h"
#include "vm/calls/exceptions.h"
#include "vm/native/jni_env.h"
#include "vm/native/jni_invocation.h"

using namespace ferry::vm;

FERRY_JVM_EXPORT void* JVM_LoadLibrary(const char* path, jboolean throwsOnFailure) {
  void* library = dlopen(path, RTLD_LAZY);
  if (library == nullptr && throwsOnFailure != JNI_FALSE) {
    std::string message = std::string(path) + ": " + dlerror();
    JniEntry vm(&JniEnv::of(*Thread::current()));
    (void)throwNew(vm.thread, "java/lang/UnsatisfiedLinkError", message);
  }
  return library;
}

FERRY_JVM_EXPORT void JVM_UnloadLibrary(void* library) { dlclose(library); }
FERRY_JVM_EXPORT void* JVM_FindLibraryEntry(void* library, const char* symbol) { return dlsym(library, symbol); }
FERRY_JVM_EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return isSupportedJniVersion(version); }

FERRY_JVM_EXPORT void* JVM_RawMonitorCreate() { return new std::recursive_mutex; }
FERRY_JVM_EXPORT void JVM_RawMonitorDestroy(std::recursive_mutex* monitor) { delete monitor; }
FERRY_JVM_EXPORT void JVM_RawMonitorExit(std::recursive_mutex* monitor) { monitor->unlock(); }
FERRY_JVM_EXPORT jint JVM_RawMonitorEnter(std::recursive_mutex* monitor) {
  monitor->lock();
  return 0;
}

FERRY_JVM_EXPORT char* JVM_NativePath(char* path) { return path; }
FERRY_JVM_EXPORT jlong JVM_NanoTime(JNIEnv* /*env*/, jclass /*unused*/) { return monotonicNanos(); }
FERRY_JVM_EXPORT jboolean JVM_IsUseContainerSupport() { return JNI_FALSE; }
FERRY_JVM_EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv* env) { return env->NewStringUTF(P_tmpdir); }

FERRY_JVM_EXPORT jint JVM_ActiveProcessorCount() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

// As vsnprintf, but text that does not fit gives -1.
FERRY_JVM_EXPORT int jio_vsnprintf(char* buffer, size_t capacity, const char* format, va_list arguments) {
  int length = std::vsnprintf(buffer, capacity, format, arguments);
  return static_cast<size_t>(length) < capacity ? length : -1;
}

FERRY_JVM_EXPORT int jio_snprintf(char* buffer, size_t capacity, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = jio_vsnprintf(buffer, capacity, format, arguments);
  va_end(arguments);
  return length;
}

FERRY_JVM_EXPORT int jio_vfprintf(FILE* file, const char* format, va_list arguments) {
  return std::vfprintf(file, format, arguments);
}

FERRY_JVM_EXPORT int jio_fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = std::vfprintf(file, format, arguments);
  va_end(arguments);
  return length;
}
