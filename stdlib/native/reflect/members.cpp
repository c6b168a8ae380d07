// What a class declares, as reflection objects: fields, methods, constructors, parameters and record components.
// They come in the order of the class file. The library caches them, so each list is made about once.
#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/loading/class_linking.h"
#include "vm/loading/class_loading.h"
#include "vm/native/reflected_members.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kTypeAnnotations = "RuntimeVisibleTypeAnnotations";

constinit KnownClass fieldClass{"java/lang/reflect/Field"};
constinit KnownClass methodClass{"java/lang/reflect/Method"};
constinit KnownClass constructorClass{"java/lang/reflect/Constructor"};
constinit KnownClass parameterClass{"java/lang/reflect/Parameter"};
constinit KnownMethod newParameter{"java/lang/reflect/Parameter", "<init>",
                                   "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V"};

constexpr std::string_view kComponent = "java/lang/reflect/RecordComponent";
constinit KnownClass componentClass{kComponent};
constinit KnownField componentRecord{kComponent, "clazz"};
constinit KnownField componentName{kComponent, "name"};
constinit KnownField componentType{kComponent, "type"};
constinit KnownField componentAccessor{kComponent, "accessor"};
constinit KnownField componentSignature{kComponent, "signature"};
constinit KnownField componentAnnotations{kComponent, "annotations"};
constinit KnownField componentTypeAnnotations{kComponent, "typeAnnotations"};

Result<Handle> getDeclaredFields(Thread& thread, Handle self, bool publicOnly) {
  FERRY_TRY(linkClass(thread, classFromMirror(thread, self)));
  std::vector<Field*> fields;
  for (Field& field : classFromMirror(thread, self).fields) {
    if (!field.isInjected && (field.is(kPublic) || !publicOnly)) fields.push_back(&field);
  }
  return mapToArray(thread, fieldClass, fields, [&](Field* field) { return newReflectedField(thread, *field); });
}

std::vector<Method*> declaredExecutables(const Class& type, bool publicOnly, bool constructors) {
  std::vector<Method*> methods = type.methods;
  std::erase_if(methods, [&](const Method* method) {
    return method->isConstructor() != constructors || method->name() == "<clinit>" ||
           (publicOnly && !method->is(kPublic));
  });
  return methods;
}

Result<Handle> getDeclaredMethods(Thread& thread, Handle self, bool publicOnly) {
  FERRY_TRY(linkClass(thread, classFromMirror(thread, self)));
  return mapToArray(thread, methodClass,
                    declaredExecutables(classFromMirror(thread, self), publicOnly, /*constructors=*/false),
                    [&](Method* method) { return newReflectedMethod(thread, *method); });
}

Result<Handle> getDeclaredConstructors(Thread& thread, Handle self, bool publicOnly) {
  FERRY_TRY(linkClass(thread, classFromMirror(thread, self)));
  return mapToArray(thread, constructorClass,
                    declaredExecutables(classFromMirror(thread, self), publicOnly, /*constructors=*/true),
                    [&](Method* method) { return newReflectedConstructor(thread, *method); });
}

// Null if the method was compiled without -parameters.
Result<Handle> getParameters(Thread& thread, Handle self) {
  Method& method = methodFromReflected(thread, self);
  const ConstantPool& pool = method.holder->pool();
  ByteReader reader(method.info->attributes.find(pool, "MethodParameters"));
  if (reader.atEnd()) return Handle();
  std::vector<Handle> parameters(reader.u1());
  for (int32_t index = 0; index < std::ssize(parameters); index++) {
    uint16_t nameIndex = reader.u2();
    int32_t flags = reader.u2();
    if (nameIndex != 0 && pool.tag(nameIndex) != ConstantTag::Utf8) {
      return throwIllegalArgument(thread, "Wrong type at constant pool index");
    }
    Handle name = nameIndex != 0 ? FERRY_TRY(newString(thread, pool.utf8(nameIndex))) : Handle();
    parameters[index] = FERRY_TRY(construct(thread, newParameter, {name, flags, self, index}));
  }
  return newArrayWith(thread, parameterClass, parameters);
}

Result<Handle> getExecutableTypeAnnotations(Thread& thread, Handle self) {
  Method& method = methodFromReflected(thread, self);
  return attributeBytes(thread, *method.holder, method.info->attributes, kTypeAnnotations);
}

Result<Handle> getFieldTypeAnnotations(Thread& thread, Handle self) {
  Field& field = fieldFromReflected(thread, self);
  return attributeBytes(thread, *field.holder, field.info->attributes, kTypeAnnotations);
}

Bytes recordAttribute(const Class& type) {
  return type.file != nullptr ? type.file->attributes.find(type.pool(), "Record") : Bytes();
}

bool isRecord(Thread& thread, Handle self) { return !recordAttribute(classFromMirror(thread, self)).empty(); }

// JVMS 4.7.30.
std::vector<MemberInfo> readComponents(const Class& record) {
  ByteReader reader(recordAttribute(record));
  std::vector<MemberInfo> components(reader.u2());
  for (MemberInfo& component : components) {
    component.name = record.pool().utf8(reader.u2());
    component.descriptor = record.pool().utf8(reader.u2());
    component.attributes = AttributeTable(reader.position());
    for (int remaining = reader.u2(); remaining > 0; remaining--) {
      reader.u2();  // The attribute's name.
      reader.skip(reader.u4());
    }
  }
  return components;
}

Result<Handle> newComponent(Thread& thread, Class& record, const MemberInfo& info) {
  Handle component = FERRY_TRY(newInstance(thread, componentClass.loaded()));
  auto set = [&](KnownField& field, Handle value) { heap::store<Handle>(thread, component, field, value); };
  set(componentRecord, record.mirror());
  set(componentName, FERRY_TRY(internedString(thread, info.name)));
  set(componentType, FERRY_TRY(loadType(thread, *record.loader, info.descriptor))->mirror());
  if (Method* accessor = record.findDeclaredMethod(info.name, "()" + std::string(info.descriptor))) {
    set(componentAccessor, FERRY_TRY(newReflectedMethod(thread, *accessor)));
  }
  set(componentSignature, FERRY_TRY(genericSignature(thread, record, info.attributes)));
  set(componentAnnotations, FERRY_TRY(attributeBytes(thread, record, info.attributes, "RuntimeVisibleAnnotations")));
  set(componentTypeAnnotations, FERRY_TRY(attributeBytes(thread, record, info.attributes, kTypeAnnotations)));
  return component;
}

Result<Handle> getRecordComponents(Thread& thread, Handle self) {
  Class& record = classFromMirror(thread, self);
  return mapToArray(thread, componentClass, readComponents(record),
                    [&](const MemberInfo& info) { return newComponent(thread, record, info); });
}

}  // namespace

void bindMembers(NativeRegistry& natives) {
  constexpr std::string_view kClass = "java/lang/Class";
  natives.bind<&getDeclaredFields>(kClass, "getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", Site::Local);
  natives.bind<&getDeclaredMethods>(kClass, "getDeclaredMethods0", "(Z)[Ljava/lang/reflect/Method;", Site::Local);
  natives.bind<&getDeclaredConstructors>(kClass, "getDeclaredConstructors0", "(Z)[Ljava/lang/reflect/Constructor;",
                                         Site::Local);
  natives.bind<&isRecord>(kClass, "isRecord0", "()Z", Site::Local);
  natives.bind<&getRecordComponents>(kClass, "getRecordComponents0", "()[Ljava/lang/reflect/RecordComponent;",
                                     Site::Local);

  constexpr std::string_view kExecutable = "java/lang/reflect/Executable";
  natives.bind<&getParameters>(kExecutable, "getParameters0", "()[Ljava/lang/reflect/Parameter;", Site::Local);
  natives.bind<&getExecutableTypeAnnotations>(kExecutable, "getTypeAnnotationBytes0", "()[B", Site::Local);
  natives.bind<&getFieldTypeAnnotations>("java/lang/reflect/Field", "getTypeAnnotationBytes0", "()[B", Site::Local);
}

}  // namespace ferry::stdlib
