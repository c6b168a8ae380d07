// Method.invoke and Constructor.newInstance, until the library has seen enough calls to generate an accessor class.
// It has checked access already; arguments are checked here.
#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "stdlib/native/reflect/widening.h"
#include "vm/loading/class_loading.h"
#include "vm/native/reflected_members.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constinit KnownField methodParameterTypes{"java/lang/reflect/Method", "parameterTypes"};
constinit KnownField constructorParameterTypes{"java/lang/reflect/Constructor", "parameterTypes"};
constinit KnownMethod newInvocationTargetException{"java/lang/reflect/InvocationTargetException", "<init>",
                                                   "(Ljava/lang/Throwable;)V"};

Result<Value> convertArgument(Thread& thread, Handle argument, Class& type) {
  if (type.isPrimitive()) return Value(FERRY_TRY(unboxAndWiden(thread, argument, type.basicType)));
  if (argument && !type.isInstance(argument)) return throwIllegalArgument(thread, "argument type mismatch");
  return Value(argument);
}

// The receiver is null for a static method, and `arguments` may be null if there are none.
Result<std::vector<Value>> convertArguments(Thread& thread, Handle receiver, Handle arguments, Handle types) {
  int32_t count = arguments ? heap::length(arguments) : 0;
  if (count != heap::length(types)) return throwIllegalArgument(thread, "wrong number of arguments");
  std::vector<Value> values;
  if (receiver) values.emplace_back(receiver);
  for (int32_t index = 0; index < count; index++) {
    Class& type = classFromMirror(thread, heap::loadElement<Handle>(thread, types, index));
    Handle argument = FERRY_TRY(heap::loadForProgram(thread, arguments, heap::elementOffset<Handle>(index)));
    values.push_back(FERRY_TRY(convertArgument(thread, argument, type)));
  }
  return values;
}

Thrown wrapPendingException(Thread& thread) {
  Handle cause = thread.takeException();
  return throwObject(thread, FERRY_TRY(construct(thread, newInvocationTargetException, {cause})));
}

Result<Handle> invokeMethod(Thread& thread, Handle reflected, Handle receiver, Handle arguments) {
  Method& method = methodFromReflected(thread, reflected);
  FERRY_TRY(initialize(thread, *method.holder));
  if (method.is(kStatic)) {
    receiver = {};
  } else if (!receiver) {
    return throwNullPointer(thread);
  } else if (!method.holder->isInstance(receiver)) {
    return throwIllegalArgument(thread, "object is not an instance of declaring class");
  }
  Handle types = heap::load<Handle>(thread, reflected, methodParameterTypes);
  std::vector<Value> values = FERRY_TRY(convertArguments(thread, receiver, arguments, types));

  Result<Value> result = receiver ? callVirtual(thread, method, values) : call(thread, method, values);
  if (!result.ok()) return wrapPendingException(thread);
  switch (method.returnType) {
    case BasicType::Void: return Handle();
    case BasicType::Reference: return result.value().reference;
    default: return box(thread, method.returnType, result.value().primitive);
  }
}

Result<Handle> invokeConstructor(Thread& thread, Handle reflected, Handle arguments) {
  Method& constructor = methodFromReflected(thread, reflected);
  Handle instance = FERRY_TRY(newInstance(thread, *constructor.holder));
  Handle types = heap::load<Handle>(thread, reflected, constructorParameterTypes);
  std::vector<Value> values = FERRY_TRY(convertArguments(thread, instance, arguments, types));
  if (!call(thread, constructor, values).ok()) return wrapPendingException(thread);
  return instance;
}

}  // namespace

void bindInvocation(NativeRegistry& natives) {
  natives.bind<&invokeMethod>("jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0",
                              "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;",
                              Site::Local);
  natives.bind<&invokeConstructor>("jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0",
                                   "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;",
                                   Site::Local);
}

}  // namespace ferry::stdlib
