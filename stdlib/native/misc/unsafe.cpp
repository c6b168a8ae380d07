// Unsafe, apart from its accesses: layout, classes, raw allocation and parking.
#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "stdlib/native/misc/misc.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_loading.h"
#include "vm/native/reflected_members.h"
#include "vm/objects/unsafe_statics.h"
#include "vm/runtime/extension.h"
#include "vm/threads/java_threads.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kUnsafe = "jdk/internal/misc/Unsafe";

template <bool kIsStatic>
Result<Field*> fieldOfKind(Thread& thread, Handle reflected) {
  Field& field = fieldFromReflected(thread, reflected);
  if (field.is(kStatic) != kIsStatic) return throwNew(thread, "java/lang/IllegalArgumentException");
  return &field;
}

bool isCalledForProgram(Thread& thread) {
  bool isForProgram = true;
  walkStack(thread, [&](CodePosition position) {
    if (isInternalUnsafe(*position.method->holder) || onlyPassesCallOn(*position.method)) return true;
    isForProgram = callsUnsafeForProgram(*position.method->holder);
    return false;
  });
  return isForProgram;
}

template <bool kIsStatic>
Result<int64_t> fieldOffset(Thread& thread, Handle /*self*/, Handle reflected) {
  int64_t bias = kIsStatic && isCalledForProgram(thread) ? kStaticOffsetBias : 0;
  return FERRY_TRY(fieldOfKind<kIsStatic>(thread, reflected))->offset + bias;
}

Result<Handle> staticFieldBase(Thread& thread, Handle /*self*/, Handle reflected) {
  Class& holder = *FERRY_TRY(fieldOfKind<true>(thread, reflected))->holder;
  return isCalledForProgram(thread) ? holder.mirror() : holder.statics();
}

Result<int64_t> fieldOffsetByName(Thread& thread, Handle /*self*/, Handle mirror, Handle name) {
  std::string fieldName = toModifiedUtf8(thread, name);
  Field* field = classFromMirror(thread, mirror).findDeclaredField(fieldName);
  if (field == nullptr || field->isInjected) return throwNew(thread, "java/lang/InternalError", fieldName);
  return field->offset;
}

Result<Class*> componentOf(Thread& thread, Handle mirror) {
  Class& type = classFromMirror(thread, mirror);
  if (!type.isArray()) return throwNew(thread, "java/lang/IllegalArgumentException", "not an array class");
  return type.component;
}

Result<int32_t> arrayBaseOffset(Thread& thread, Handle /*self*/, Handle mirror) {
  FERRY_TRY(componentOf(thread, mirror));
  return gc::kElementsOffset;
}

Result<int32_t> arrayIndexScale(Thread& thread, Handle /*self*/, Handle mirror) {
  return 1 << sizeShift(FERRY_TRY(componentOf(thread, mirror))->basicType);
}

bool shouldBeInitialized(Thread& thread, Handle /*self*/, Handle mirror) {
  return !classFromMirror(thread, mirror).isInitialized();
}

Result<void> ensureClassInitialized(Thread& thread, Handle /*self*/, Handle mirror) {
  return initialize(thread, classFromMirror(thread, mirror));
}

Result<Handle> allocateUnconstructed(Thread& thread, Handle /*self*/, Handle mirror) {
  if (!mirror) return throwNullPointer(thread);
  return newUnconstructed(thread, classFromMirror(thread, mirror));
}

Result<Handle> defineClassFrom(Thread& thread, Handle /*self*/, Handle name, Handle array, int32_t start,
                               int32_t length, Handle loader, Handle protectionDomain) {
  if (start < 0 || length < 0 || start > heap::length(array) - length) {
    return throwNew(thread, "java/lang/ArrayIndexOutOfBoundsException");
  }
  std::vector<uint8_t> bytes(length);
  heap::readBytes(thread, array, heap::elementOffset<int8_t>(start), bytes.data(), length);
  std::string internalName = name ? toModifiedUtf8(thread, name) : "";
  std::ranges::replace(internalName, '.', '/');
  ClassDefinition definition;
  definition.expectedName = internalName;
  definition.protectionDomain = protectionDomain;
  return FERRY_TRY(defineClass(thread, Loader::of(thread, loader), std::move(bytes), definition))->mirror();
}

Result<void> throwException(Thread& thread, Handle /*self*/, Handle throwable) {
  return throwable ? throwObject(thread, throwable) : throwNullPointer(thread);
}

int64_t allocateMemory(Thread& /*thread*/, Handle /*self*/, int64_t bytes) {
  return static_cast<int64_t>(addressOf(std::malloc(bytes)));
}

int64_t reallocateMemory(Thread& /*thread*/, Handle /*self*/, int64_t address, int64_t bytes) {
  return static_cast<int64_t>(addressOf(std::realloc(pointerAt<void>(address), bytes)));
}

void freeMemory(Thread& /*thread*/, Handle /*self*/, int64_t address) { std::free(pointerAt<void>(address)); }

// An absolute time is in milliseconds since 1970. A relative one is in nanoseconds, with zero for no limit.
void parkUntil(Thread& thread, Handle /*self*/, bool isAbsolute, int64_t time) {
  using namespace std::chrono;
  if (!isAbsolute && time == 0) return park(thread, kForever);
  for (Extension* extension : runConfig().extensions) extension->threadPauses(thread);
  constexpr int64_t kLatestMillis = duration_cast<milliseconds>(nanoseconds::max()).count();
  nanoseconds remaining(time);
  if (isAbsolute)
    remaining = milliseconds(std::clamp<int64_t>(time, 0, kLatestMillis)) - system_clock::now().time_since_epoch();
  // However long it is, the wait stays a timed one for Thread.getState.
  park(thread, std::min(deadlineAfter(std::max<int64_t>(remaining.count(), 0)), kForever - 1));
}

void unparkThread(Thread& thread, Handle /*self*/, Handle javaThread) {
  if (javaThread) unpark(thread, javaThread);
}

// The library has checked that `count` is at most three, and that the array is long enough.
int32_t getLoadAverage(Thread& thread, Handle /*self*/, Handle array, int32_t count) {
  double averages[3];
  int found = getloadavg(averages, count);
  for (int index = 0; index < found; index++) heap::storeElement<double>(thread, array, index, averages[index]);
  return found;
}

}  // namespace

void bindUnsafe(NativeRegistry& natives) {
  natives.bindNothing(kUnsafe, "registerNatives", "()V");
  natives.bind<&fieldOffset<false>>(kUnsafe, "objectFieldOffset0", "(Ljava/lang/reflect/Field;)J", Site::Local);
  natives.bind<&fieldOffset<true>>(kUnsafe, "staticFieldOffset0", "(Ljava/lang/reflect/Field;)J", Site::Local);
  natives.bind<&staticFieldBase>(kUnsafe, "staticFieldBase0", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;",
                                 Site::Local);
  natives.bind<&fieldOffsetByName>(kUnsafe, "objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J",
                                   Site::Local);
  natives.bind<&arrayBaseOffset>(kUnsafe, "arrayBaseOffset0", "(Ljava/lang/Class;)I", Site::Local);
  natives.bind<&arrayIndexScale>(kUnsafe, "arrayIndexScale0", "(Ljava/lang/Class;)I", Site::Local);
  natives.bind<&shouldBeInitialized>(kUnsafe, "shouldBeInitialized0", "(Ljava/lang/Class;)Z", Site::Local);
  natives.bind<&ensureClassInitialized>(kUnsafe, "ensureClassInitialized0", "(Ljava/lang/Class;)V", Site::Local);
  natives.bind<&allocateUnconstructed>(kUnsafe, "allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;",
                                       Site::Local);
  natives.bind<&defineClassFrom>(
      kUnsafe, "defineClass0",
      "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;", Site::Local);
  natives.bind<&throwException>(kUnsafe, "throwException", "(Ljava/lang/Throwable;)V", Site::Local);
  natives.bind<&allocateMemory>(kUnsafe, "allocateMemory0", "(J)J", Site::Node0);
  natives.bind<&reallocateMemory>(kUnsafe, "reallocateMemory0", "(JJ)J", Site::Node0);
  natives.bind<&freeMemory>(kUnsafe, "freeMemory0", "(J)V", Site::Node0);
  natives.bind<&parkUntil>(kUnsafe, "park", "(ZJ)V", Site::Local);
  natives.bind<&unparkThread>(kUnsafe, "unpark", "(Ljava/lang/Object;)V", Site::Local);
  natives.bind<&getLoadAverage>(kUnsafe, "getLoadAverage0", "([DI)I", Site::Node0);
}

}  // namespace ferry::stdlib
