// JNI: arrays and direct buffers. Get<Type>ArrayElements always gives a copy.
#include <algorithm>
#include <cstdlib>

#include "vm/calls/exceptions.h"
#include "vm/calls/known.h"
#include "vm/heap/allocation.h"
#include "vm/native/direct_buffer.h"
#include "vm/native/jni_env.h"
#include "vm/native/jni_functions.h"

namespace ferry::vm {
namespace {

constinit KnownClass directBufferInterface{"sun/nio/ch/DirectBuffer"};
constinit KnownField bufferAddress{"java/nio/Buffer", "address"};
constinit KnownField bufferCapacity{"java/nio/Buffer", "capacity"};

Result<void> checkIndex(Thread& thread, Handle array, jsize index) {
  if (index < 0 || index >= heap::length(array)) return throwIndexOutOfBounds(thread, index, heap::length(array));
  return {};
}

Result<void> checkRegion(Thread& thread, Handle array, jsize start, jsize length) {
  if (start >= 0 && length >= 0 && start <= heap::length(array) - length) return {};
  std::string message = length < 0
                            ? "Length " + std::to_string(length) + " is negative"
                            : "Array region " + std::to_string(start) + ".." + std::to_string(int64_t{start} + length) +
                                  " out of bounds for length " + std::to_string(heap::length(array));
  return throwNew(thread, "java/lang/ArrayIndexOutOfBoundsException", message);
}

jsize getArrayLength(JNIEnv* env, jarray array) {
  JniEntry vm(env);
  return heap::length(vm.handle(array));
}

jobjectArray newObjectArray(JNIEnv* env, jsize length, jclass component, jobject initial) {
  JniEntry vm(env);
  Result<Handle> array = newArrayOf(vm.thread, vm.type(component), length);
  Handle element = vm.handle(initial);
  if (array.ok() && element) {
    for (jsize index = 0; index < length; index++) heap::storeElement<Handle>(vm.thread, array.value(), index, element);
  }
  return vm.result<jobjectArray>(array);
}

jobject getObjectArrayElement(JNIEnv* env, jobjectArray reference, jsize index) {
  JniEntry vm(env);
  Handle array = vm.handle(reference);
  if (!checkIndex(vm.thread, array, index).ok()) return nullptr;
  return vm.result(heap::loadForProgram(vm.thread, array, heap::elementOffset<Handle>(index)));
}

void setObjectArrayElement(JNIEnv* env, jobjectArray reference, jsize index, jobject value) {
  JniEntry vm(env);
  Handle array = vm.handle(reference);
  Handle element = vm.handle(value);
  if (!checkIndex(vm.thread, array, index).ok()) return;
  if (element && !classOf(array).component->isInstance(element)) {
    (void)throwArrayStore(vm.thread, classOf(element));
    return;
  }
  heap::storeElement<Handle>(vm.thread, array, index, element);
}

template <BasicType kElement, typename Array>
Array newArrayOfPrimitives(JNIEnv* env, jsize length) {
  JniEntry vm(env);
  return vm.result<Array>(newPrimitiveArray(vm.thread, kElement, length));
}

template <typename T, typename Array>
void getRegion(JNIEnv* env, Array reference, jsize start, jsize length, T* buffer) {
  JniEntry vm(env);
  Handle array = vm.handle(reference);
  if (!checkRegion(vm.thread, array, start, length).ok()) return;
  heap::readBytes(vm.thread, array, heap::elementOffset<T>(start), buffer, length * sizeof(T));
}

template <typename T, typename Array>
void setRegion(JNIEnv* env, Array reference, jsize start, jsize length, const T* buffer) {
  JniEntry vm(env);
  Handle array = vm.handle(reference);
  if (!checkRegion(vm.thread, array, start, length).ok()) return;
  heap::writeBytes(vm.thread, array, heap::elementOffset<T>(start), buffer, length * sizeof(T));
}

template <typename T, typename Array>
T* getElements(JNIEnv* env, Array reference, jboolean* isCopy) {
  JniEntry vm(env);
  Handle array = vm.handle(reference);
  void* copy = std::malloc(std::max<size_t>(heap::contentBytes(array), 1));
  if (copy == nullptr) {
    (void)throwOutOfMemory(vm.thread, "no native memory for a copy of an array");
    return nullptr;
  }
  heap::readBytes(vm.thread, array, gc::kElementsOffset, copy, heap::contentBytes(array));
  if (isCopy != nullptr) *isCopy = JNI_TRUE;
  return static_cast<T*>(copy);
}

template <typename T, typename Array>
void releaseElements(JNIEnv* env, Array reference, T* copy, jint mode) {
  JniEntry vm(env);
  Handle array = vm.handle(reference);
  if (mode != JNI_ABORT) heap::writeBytes(vm.thread, array, gc::kElementsOffset, copy, heap::contentBytes(array));
  if (mode != JNI_COMMIT) std::free(copy);
}

jobject newDirectByteBuffer(JNIEnv* env, void* memory, jlong capacity) {
  JniEntry vm(env);
  return vm.result(newDirectBuffer(vm.thread, memory, capacity));
}

bool isDirectBuffer(Handle object) { return object && directBufferInterface.isSupertypeOf(classOf(object)); }

void* getDirectBufferAddress(JNIEnv* env, jobject reference) {
  JniEntry vm(env);
  Handle buffer = vm.handle(reference);
  return isDirectBuffer(buffer) ? pointerAt<void>(heap::load<int64_t>(vm.thread, buffer, bufferAddress)) : nullptr;
}

jlong getDirectBufferCapacity(JNIEnv* env, jobject reference) {
  JniEntry vm(env);
  Handle buffer = vm.handle(reference);
  return isDirectBuffer(buffer) ? heap::load<int32_t>(vm.thread, buffer, bufferCapacity) : -1;
}

}  // namespace

void addArrayFunctions(JNINativeInterface_& table) {
#define FERRY_ADD_ARRAYS(Name, T)                                 \
  table.New##Name##Array = newArrayOfPrimitives<BasicType::Name>; \
  table.Get##Name##ArrayRegion = getRegion<T>;                    \
  table.Set##Name##ArrayRegion = setRegion<T>;                    \
  table.Get##Name##ArrayElements = getElements<T>;                \
  table.Release##Name##ArrayElements = releaseElements<T>;
  FERRY_JNI_PRIMITIVES(FERRY_ADD_ARRAYS)
#undef FERRY_ADD_ARRAYS

  table.GetArrayLength = getArrayLength;
  table.NewObjectArray = newObjectArray;
  table.GetObjectArrayElement = getObjectArrayElement;
  table.SetObjectArrayElement = setObjectArrayElement;
  table.NewDirectByteBuffer = newDirectByteBuffer;
  table.GetDirectBufferAddress = getDirectBufferAddress;
  table.GetDirectBufferCapacity = getDirectBufferCapacity;
}

}  // namespace ferry::vm
