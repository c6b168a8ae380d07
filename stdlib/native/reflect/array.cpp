// java.lang.reflect.Array: arrays whose type is known only at run time.
#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "stdlib/native/reflect/widening.h"
#include "vm/classfile/spelling.h"
#include "vm/loading/class_loading.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kArray = "java/lang/reflect/Array";

struct Element {
  BasicType type = BasicType::Reference;
  size_t offset = 0;
};

Result<int32_t> getLength(Thread& thread, Handle array) {
  if (!array) return throwNullPointer(thread);
  if (!classOf(array).isArray()) return throwIllegalArgument(thread, "Argument is not an array");
  return heap::length(array);
}

Result<Element> locate(Thread& thread, Handle array, int32_t index) {
  int32_t length = FERRY_TRY(getLength(thread, array));
  if (index < 0 || index >= length) return throwNew(thread, "java/lang/ArrayIndexOutOfBoundsException");
  BasicType type = classOf(array).component->basicType;
  return Element{type, gc::kElementsOffset + (static_cast<size_t>(index) << sizeShift(type))};
}

Result<Element> locatePrimitive(Thread& thread, Handle array, int32_t index) {
  FERRY_TRY(getLength(thread, array));
  if (!classOf(array).component->isPrimitive()) {
    return throwIllegalArgument(thread, "Argument is not an array of primitive type");
  }
  return locate(thread, array, index);
}

Result<Handle> get(Thread& thread, Handle array, int32_t index) {
  Element element = FERRY_TRY(locate(thread, array, index));
  if (element.type == BasicType::Reference) return heap::loadForProgram(thread, array, element.offset);
  return box(thread, element.type, heap::loadSlot(thread, array, element.offset, element.type));
}

Result<void> set(Thread& thread, Handle array, int32_t index, Handle value) {
  Element element = FERRY_TRY(locate(thread, array, index));
  if (element.type != BasicType::Reference) {
    heap::storeSlot(thread, array, element.offset, element.type, FERRY_TRY(unboxAndWiden(thread, value, element.type)));
    return {};
  }
  if (value && !classOf(array).component->isInstance(value)) {
    return throwIllegalArgument(thread, "array element type mismatch");
  }
  heap::store<Handle>(thread, array, element.offset, value);
  return {};
}

template <typename T>
Result<T> getPrimitive(Thread& thread, Handle array, int32_t index) {
  Element element = FERRY_TRY(locatePrimitive(thread, array, index));
  Slot value = heap::loadSlot(thread, array, element.offset, element.type);
  return fromSlot<T>(FERRY_TRY(widen(thread, element.type, value, JavaType<T>::value)));
}

template <typename T>
Result<void> setPrimitive(Thread& thread, Handle array, int32_t index, T value) {
  Element element = FERRY_TRY(locatePrimitive(thread, array, index));
  Slot widened = FERRY_TRY(widen(thread, JavaType<T>::value, toSlot(value), element.type));
  heap::storeSlot(thread, array, element.offset, element.type, widened);
  return {};
}

Result<Handle> create(Thread& thread, Handle componentMirror, std::span<const int32_t> lengths) {
  Class* type = FERRY_TRY(requireClass(thread, componentMirror));
  if (lengths.empty()) return throwIllegalArgument(thread, "Wrong number of dimensions");
  if (type->basicType == BasicType::Void) return throwIllegalArgument(thread);
  if (type->name.find_first_not_of('[') + lengths.size() > kMaxArrayDimensions) return throwIllegalArgument(thread);
  for (size_t dimension = 0; dimension < lengths.size(); dimension++) type = FERRY_TRY(arrayClassOf(thread, *type));
  return newMultiArray(thread, *type, lengths);
}

Result<Handle> createFlat(Thread& thread, Handle component, int32_t length) {
  return create(thread, component, {&length, 1});
}

Result<Handle> createNested(Thread& thread, Handle component, Handle lengths) {
  if (!lengths) return throwNullPointer(thread);
  return create(thread, component, heap::readArray<int32_t>(thread, lengths));
}

}  // namespace

void bindArray(NativeRegistry& natives) {
  natives.bind<&createFlat>(kArray, "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", Site::Local);
  natives.bind<&createNested>(kArray, "multiNewArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;", Site::Local);
  natives.bind<&getLength>(kArray, "getLength", "(Ljava/lang/Object;)I", Site::Local);

  natives.bind<&get>(kArray, "get", "(Ljava/lang/Object;I)Ljava/lang/Object;", Site::Local);
  natives.bind<&getPrimitive<bool>>(kArray, "getBoolean", "(Ljava/lang/Object;I)Z", Site::Local);
  natives.bind<&getPrimitive<int8_t>>(kArray, "getByte", "(Ljava/lang/Object;I)B", Site::Local);
  natives.bind<&getPrimitive<uint16_t>>(kArray, "getChar", "(Ljava/lang/Object;I)C", Site::Local);
  natives.bind<&getPrimitive<int16_t>>(kArray, "getShort", "(Ljava/lang/Object;I)S", Site::Local);
  natives.bind<&getPrimitive<int32_t>>(kArray, "getInt", "(Ljava/lang/Object;I)I", Site::Local);
  natives.bind<&getPrimitive<int64_t>>(kArray, "getLong", "(Ljava/lang/Object;I)J", Site::Local);
  natives.bind<&getPrimitive<float>>(kArray, "getFloat", "(Ljava/lang/Object;I)F", Site::Local);
  natives.bind<&getPrimitive<double>>(kArray, "getDouble", "(Ljava/lang/Object;I)D", Site::Local);

  natives.bind<&set>(kArray, "set", "(Ljava/lang/Object;ILjava/lang/Object;)V", Site::Local);
  natives.bind<&setPrimitive<bool>>(kArray, "setBoolean", "(Ljava/lang/Object;IZ)V", Site::Local);
  natives.bind<&setPrimitive<int8_t>>(kArray, "setByte", "(Ljava/lang/Object;IB)V", Site::Local);
  natives.bind<&setPrimitive<uint16_t>>(kArray, "setChar", "(Ljava/lang/Object;IC)V", Site::Local);
  natives.bind<&setPrimitive<int16_t>>(kArray, "setShort", "(Ljava/lang/Object;IS)V", Site::Local);
  natives.bind<&setPrimitive<int32_t>>(kArray, "setInt", "(Ljava/lang/Object;II)V", Site::Local);
  natives.bind<&setPrimitive<int64_t>>(kArray, "setLong", "(Ljava/lang/Object;IJ)V", Site::Local);
  natives.bind<&setPrimitive<float>>(kArray, "setFloat", "(Ljava/lang/Object;IF)V", Site::Local);
  natives.bind<&setPrimitive<double>>(kArray, "setDouble", "(Ljava/lang/Object;ID)V", Site::Local);
}

}  // namespace ferry::stdlib
