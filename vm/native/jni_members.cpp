// JNI: calling methods and accessing fields. Each family of functions is one template over the C type.
#include <cstdarg>

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/native/jni_env.h"
#include "vm/native/jni_functions.h"
#include "vm/native/native_adapter.h"
#include "vm/native/reflected_members.h"

namespace ferry::vm {
namespace {

// Native code passes arguments as an array of jvalue, or as C's variable arguments, which are promoted.
template <typename T, typename Promoted = T>
T takeArgument(const jvalue*& array) {
  T value;
  std::memcpy(&value, array++, sizeof value);
  return value;
}

template <typename T, typename Promoted = T>
T takeArgument(va_list list) {
  return static_cast<T>(va_arg(list, Promoted));
}

template <typename Source>
Value takeValue(JniEntry& vm, BasicType type, Source& source) {
  switch (type) {
    case BasicType::Boolean: return int32_t{takeArgument<jboolean, int>(source) != 0};
    case BasicType::Byte: return int32_t{takeArgument<jbyte, int>(source)};
    case BasicType::Char: return int32_t{takeArgument<jchar, int>(source)};
    case BasicType::Short: return int32_t{takeArgument<jshort, int>(source)};
    case BasicType::Int: return takeArgument<jint>(source);
    case BasicType::Long: return takeArgument<jlong>(source);
    case BasicType::Float: return takeArgument<jfloat, double>(source);
    case BasicType::Double: return takeArgument<jdouble>(source);
    default: return vm.handle(takeArgument<jobject>(source));
  }
}

enum class Dispatch : uint8_t { Virtual, Exact, Static, NewObject };

// `target` is the receiver, or for Static and NewObject the class.
template <typename Source>
Result<Value> callMethod(JniEntry& vm, Dispatch dispatch, jobject target, jmethodID id, Source source) {
  Thread& thread = vm.thread;
  Method& method = *reinterpret_cast<Method*>(id);
  std::vector<Value> arguments;
  arguments.reserve(method.argumentSlots);
  if (dispatch == Dispatch::NewObject) {
    arguments.emplace_back(FERRY_TRY(newUnconstructed(thread, vm.type(static_cast<jclass>(target)))));
  } else if (dispatch != Dispatch::Static) {
    Handle receiver = vm.handle(target);
    if (!receiver) return throwNullPointer(thread);
    arguments.emplace_back(receiver);
  }
  forEachParameter(method.descriptor(), [&](std::string_view parameter) {
    arguments.push_back(takeValue(vm, basicTypeOf(parameter), source));
  });

  if (dispatch == Dispatch::Virtual) return callVirtual(thread, method, arguments);
  Value result = FERRY_TRY(call(thread, method, arguments));
  return dispatch == Dispatch::NewObject ? arguments.front() : result;
}

template <typename T, Dispatch kDispatch, typename Target, typename Source>
T callWith(JNIEnv* env, Target target, jmethodID id, Source source) {
  JniEntry vm(env);
  Result<Value> result = callMethod(vm, kDispatch, target, id, source);
  if (!result.ok()) return T();
  if constexpr (std::is_same_v<T, jobject>) {
    return vm.result(result.value().reference);
  } else if constexpr (!std::is_void_v<T>) {
    return fromSlot<T>(result.value().primitive);
  }
}

// Ends a va_list when the function that started it returns.
struct VariableArguments {
  ~VariableArguments() { va_end(list); }
  va_list list;
};

template <typename T, Dispatch kDispatch, typename Target>
T callVariadic(JNIEnv* env, Target target, jmethodID id, ...) {
  VariableArguments arguments;
  va_start(arguments.list, id);
  return callWith<T, kDispatch>(env, target, id, arguments.list);
}

template <typename T, typename Source>
T callNonvirtualWith(JNIEnv* env, jobject receiver, jclass /*type*/, jmethodID id, Source source) {
  return callWith<T, Dispatch::Exact>(env, receiver, id, source);
}

template <typename T>
T callNonvirtualVariadic(JNIEnv* env, jobject receiver, jclass /*type*/, jmethodID id, ...) {
  VariableArguments arguments;
  va_start(arguments.list, id);
  return callWith<T, Dispatch::Exact>(env, receiver, id, arguments.list);
}

heap::Order orderOf(const Field& field) { return field.is(kVolatile) ? heap::Order::Volatile : heap::Order::Plain; }

Handle ownerOf(JniEntry& vm, const Field& field, jobject object) {
  return field.is(kStatic) ? field.holder->statics() : vm.handle(object);
}

// `Target` is jclass for a static field.
template <typename T, typename Target>
T getField(JNIEnv* env, Target target, jfieldID id) {
  JniEntry vm(env);
  const Field& field = *reinterpret_cast<Field*>(id);
  Handle owner = ownerOf(vm, field, target);
  if constexpr (std::is_same_v<T, jobject>) {
    return vm.result(heap::loadForProgram(vm.thread, owner, field.offset, orderOf(field)));
  } else {
    return heap::load<T>(vm.thread, owner, field.offset, orderOf(field));
  }
}

template <typename T, typename Target>
void setField(JNIEnv* env, Target target, jfieldID id, T value) {
  JniEntry vm(env);
  const Field& field = *reinterpret_cast<Field*>(id);
  Handle owner = ownerOf(vm, field, target);
  if constexpr (std::is_same_v<T, jobject>) {
    heap::store<Handle>(vm.thread, owner, field.offset, vm.handle(value), orderOf(field));
  } else {
    if constexpr (std::is_same_v<T, jboolean>) value &= 1;
    heap::store<T>(vm.thread, owner, field.offset, value, orderOf(field));
  }
}

}  // namespace

void addMemberFunctions(JNINativeInterface_& table) {
#define FERRY_ADD_CALLS(Name, T)                                      \
  table.Call##Name##Method = callVariadic<T, Dispatch::Virtual>;      \
  table.Call##Name##MethodV = callWith<T, Dispatch::Virtual>;         \
  table.Call##Name##MethodA = callWith<T, Dispatch::Virtual>;         \
  table.CallNonvirtual##Name##Method = callNonvirtualVariadic<T>;     \
  table.CallNonvirtual##Name##MethodV = callNonvirtualWith<T>;        \
  table.CallNonvirtual##Name##MethodA = callNonvirtualWith<T>;        \
  table.CallStatic##Name##Method = callVariadic<T, Dispatch::Static>; \
  table.CallStatic##Name##MethodV = callWith<T, Dispatch::Static>;    \
  table.CallStatic##Name##MethodA = callWith<T, Dispatch::Static>;
  FERRY_JNI_PRIMITIVES(FERRY_ADD_CALLS)
  FERRY_ADD_CALLS(Object, jobject)
  FERRY_ADD_CALLS(Void, void)
#undef FERRY_ADD_CALLS

#define FERRY_ADD_FIELDS(Name, T)             \
  table.Get##Name##Field = getField<T>;       \
  table.Set##Name##Field = setField<T>;       \
  table.GetStatic##Name##Field = getField<T>; \
  table.SetStatic##Name##Field = setField<T>;
  FERRY_JNI_PRIMITIVES(FERRY_ADD_FIELDS)
  FERRY_ADD_FIELDS(Object, jobject)
#undef FERRY_ADD_FIELDS

  table.NewObject = callVariadic<jobject, Dispatch::NewObject>;
  table.NewObjectV = callWith<jobject, Dispatch::NewObject>;
  table.NewObjectA = callWith<jobject, Dispatch::NewObject>;
}

}  // namespace ferry::vm
