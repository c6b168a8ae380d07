#include "vm/native/reflected_members.h"

#include <algorithm>

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/heap/allocation.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/resolution.h"

namespace ferry::vm {
namespace {

constinit KnownClass constructorClass{"java/lang/reflect/Constructor"};
constinit KnownMethod newMethod{"java/lang/reflect/Method", "<init>",
                                "(Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/Class;Ljava/lang/Class;"
                                "[Ljava/lang/Class;IILjava/lang/String;[B[B[B)V"};
constinit KnownMethod newConstructor{
    "java/lang/reflect/Constructor", "<init>",
    "(Ljava/lang/Class;[Ljava/lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B)V"};
constinit KnownMethod newField{"java/lang/reflect/Field", "<init>",
                               "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V"};

// The two fields by which a reflected object names its member.
struct MemberName {
  constexpr explicit MemberName(std::string_view className) : holder(className, "clazz"), slot(className, "slot") {}

  Class& holderOf(Thread& thread, Handle member) {
    HandleScope scope(thread);
    return classFromMirror(thread, heap::load<Handle>(thread, member, holder));
  }
  size_t slotOf(Thread& thread, Handle member) { return heap::load<int32_t>(thread, member, slot); }

  KnownField holder;
  KnownField slot;
};

constinit MemberName ofMethod{"java/lang/reflect/Method"};
constinit MemberName ofConstructor{"java/lang/reflect/Constructor"};
constinit MemberName ofField{"java/lang/reflect/Field"};

constexpr uint16_t kMethodModifiers = kPublic | kPrivate | kProtected | kStatic | kFinal | kSynchronized | kBridge |
                                      kVarargs | kNative | kAbstract | kStrict | kSynthetic;
constexpr uint16_t kFieldModifiers =
    kPublic | kPrivate | kProtected | kStatic | kFinal | kVolatile | kTransient | kSynthetic | kEnum;

Result<Handle> mirrorArray(Thread& thread, const std::vector<Class*>& types) {
  Handle array = FERRY_TRY(newArrayOf(thread, known::classClass.loaded(), static_cast<int32_t>(types.size())));
  for (size_t index = 0; index < types.size(); index++) {
    heap::storeElement<Handle>(thread, array, index, types[index]->mirror());
  }
  return array;
}

Result<Handle> exceptionTypesOf(Thread& thread, Method& method) {
  std::vector<Class*> types;
  for (uint16_t index : method.holder->file->indexList(method.info->attributes, "Exceptions")) {
    types.push_back(FERRY_TRY(resolveClass(thread, *method.holder, index)));
  }
  return mirrorArray(thread, types);
}

// What a Method and a Constructor both carry.
struct ExecutableParts {
  Handle parameterTypes;
  Handle exceptionTypes;
  int32_t modifiers = 0;
  int32_t slot = 0;
  Handle signature;
  Handle annotations;
  Handle parameterAnnotations;
};

Result<ExecutableParts> partsOf(Thread& thread, Method& method) {
  Class& holder = *method.holder;
  const AttributeTable& attributes = method.info->attributes;
  ExecutableParts parts;
  parts.parameterTypes = FERRY_TRY(parameterTypesOf(thread, method));
  parts.exceptionTypes = FERRY_TRY(exceptionTypesOf(thread, method));
  parts.modifiers = method.info->flags & kMethodModifiers;
  parts.slot = static_cast<int32_t>(std::ranges::find(holder.methods, &method) - holder.methods.begin());
  parts.signature = FERRY_TRY(genericSignature(thread, holder, attributes));
  parts.annotations = FERRY_TRY(attributeBytes(thread, holder, attributes, "RuntimeVisibleAnnotations"));
  parts.parameterAnnotations =
      FERRY_TRY(attributeBytes(thread, holder, attributes, "RuntimeVisibleParameterAnnotations"));
  return parts;
}

}  // namespace

Result<Handle> newReflectedMethod(Thread& thread, Method& method) {
  HandleScope scope(thread);
  Class& holder = *method.holder;
  ExecutableParts parts = FERRY_TRY(partsOf(thread, method));
  Class* returnType = FERRY_TRY(loadType(thread, *holder.loader, returnDescriptor(method.descriptor())));
  // The library compares names by identity.
  Handle name = FERRY_TRY(internedString(thread, method.name()));
  Handle defaultValue = FERRY_TRY(attributeBytes(thread, holder, method.info->attributes, "AnnotationDefault"));
  return scope.escape(FERRY_TRY(construct(
      thread, newMethod,
      {holder.mirror(), name, parts.parameterTypes, returnType->mirror(), parts.exceptionTypes, parts.modifiers,
       parts.slot, parts.signature, parts.annotations, parts.parameterAnnotations, defaultValue})));
}

Result<Handle> newReflectedConstructor(Thread& thread, Method& constructor) {
  HandleScope scope(thread);
  ExecutableParts parts = FERRY_TRY(partsOf(thread, constructor));
  return scope.escape(
      FERRY_TRY(construct(thread, newConstructor,
                          {constructor.holder->mirror(), parts.parameterTypes, parts.exceptionTypes, parts.modifiers,
                           parts.slot, parts.signature, parts.annotations, parts.parameterAnnotations})));
}

Result<Handle> newReflectedField(Thread& thread, Field& field) {
  HandleScope scope(thread);
  Class& holder = *field.holder;
  Handle name = FERRY_TRY(internedString(thread, field.name()));
  Class* type = FERRY_TRY(loadType(thread, *holder.loader, field.descriptor()));
  Handle signature = FERRY_TRY(genericSignature(thread, holder, field.info->attributes));
  Handle annotations = FERRY_TRY(attributeBytes(thread, holder, field.info->attributes, "RuntimeVisibleAnnotations"));
  int32_t modifiers = field.info->flags & kFieldModifiers;
  auto slot = static_cast<int32_t>(&field - holder.fields.data());
  return scope.escape(FERRY_TRY(construct(thread, newField,
                                          {holder.mirror(), name, type->mirror(), modifiers,
                                           int32_t{isTrustedFinal(field)}, slot, signature, annotations})));
}

Method& methodFromReflected(Thread& thread, Handle executable) {
  MemberName& name = constructorClass.isSupertypeOf(classOf(executable)) ? ofConstructor : ofMethod;
  return *name.holderOf(thread, executable).methods[name.slotOf(thread, executable)];
}

Field& fieldFromReflected(Thread& thread, Handle field) {
  return ofField.holderOf(thread, field).fields[ofField.slotOf(thread, field)];
}

Result<Handle> newUnconstructed(Thread& thread, Class& type) {
  if (type.isArray() || type.isPrimitive() || type.is(kAbstract) || type.is(kInterface)) {
    return throwNew(thread, "java/lang/InstantiationException", type.javaName());
  }
  if (&type == &known::classClass.loaded()) {
    return throwNew(thread, "java/lang/IllegalAccessException", type.javaName());
  }
  return newInstance(thread, type);
}

Result<Handle> parameterTypesOf(Thread& thread, Method& method) {
  std::vector<Class*> types;
  for (std::string_view rest = method.descriptor().substr(1); rest.front() != ')';) {
    types.push_back(FERRY_TRY(loadType(thread, *method.holder->loader, takeFieldDescriptor(rest))));
  }
  return mirrorArray(thread, types);
}

Result<Handle> attributeBytes(Thread& thread, const Class& holder, const AttributeTable& table, std::string_view name) {
  Bytes data = table.find(holder.pool(), name);
  if (data.data() == nullptr) return Handle();
  return newByteArray(thread, data);
}

Result<Handle> genericSignature(Thread& thread, const Class& holder, const AttributeTable& table) {
  Bytes data = table.find(holder.pool(), "Signature");
  if (data.empty()) return Handle();
  return newString(thread, holder.pool().utf8(loadU2(data.data())));
}

bool isTrustedFinal(const Field& field) {
  if (!field.is(kFinal)) return false;
  const Class& holder = *field.holder;
  bool isRecord = holder.super != nullptr && holder.super->name == "java/lang/Record";
  return field.is(kStatic) || holder.isHidden || isRecord;
}

}  // namespace ferry::vm
