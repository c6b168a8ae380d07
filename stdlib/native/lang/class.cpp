// What java.lang.Class asks about the type itself. Its nesting is in class_nesting.cpp, its members in reflect/.
#include "stdlib/native/java_values.h"
#include "stdlib/native/natives.h"
#include "vm/classfile/spelling.h"
#include "vm/loading/class_loading.h"
#include "vm/native/reflected_members.h"

namespace ferry::stdlib {
namespace {

using namespace vm;

constexpr std::string_view kClass = "java/lang/Class";
constinit KnownField signersField{kClass, "signers"};

Result<Handle> forName(Thread& thread, Handle javaName, bool initializes, Handle loader, Handle /*caller*/) {
  if (!javaName) return throwNullPointer(thread);
  std::string given = toModifiedUtf8(thread, javaName);
  std::string name = internalName(thread, javaName);
  if (given.find('/') != std::string::npos) return throwNew(thread, "java/lang/ClassNotFoundException", given);
  if (!isClassName(name, kNewestClassVersion)) return throwNew(thread, "java/lang/ClassNotFoundException", name);
  Class* type = FERRY_TRY(findClass(thread, Loader::of(thread, loader), name));
  if (initializes) FERRY_TRY(initialize(thread, *type));
  return type->mirror();
}

Result<Handle> getPrimitiveClass(Thread& thread, Handle javaName) {
  std::string name = toModifiedUtf8(thread, javaName);
  for (char letter : std::string_view("ZBCSIJFDV")) {
    Class& type = primitiveClass(static_cast<BasicType>(letter));
    if (type.name == name) return type.mirror();
  }
  return throwNew(thread, "java/lang/ClassNotFoundException", name);
}

bool isInstance(Thread& thread, Handle self, Handle object) { return classFromMirror(thread, self).isInstance(object); }

Result<bool> isAssignableFrom(Thread& thread, Handle self, Handle other) {
  Class& target = classFromMirror(thread, self);
  Class& source = *FERRY_TRY(requireClass(thread, other));
  return target.isPrimitive() || source.isPrimitive() ? &target == &source : source.isSubtypeOf(target);
}

bool isInterface(Thread& thread, Handle self) { return classFromMirror(thread, self).is(kInterface); }
bool isArray(Thread& thread, Handle self) { return classFromMirror(thread, self).isArray(); }
bool isPrimitive(Thread& thread, Handle self) { return classFromMirror(thread, self).isPrimitive(); }
bool isHidden(Thread& thread, Handle self) { return classFromMirror(thread, self).isHidden; }

Result<Handle> initClassName(Thread& thread, Handle self) { return javaNameOf(thread, classFromMirror(thread, self)); }

Handle getSuperclass(Thread& thread, Handle self) {
  Class& type = classFromMirror(thread, self);
  return type.is(kInterface) ? Handle() : mirrorOf(type.super);
}

Result<Handle> getInterfaces(Thread& thread, Handle self) {
  return newClassArray(thread, classFromMirror(thread, self).interfaces);
}

Result<Handle> getSigners(Thread& thread, Handle self) {
  Handle signers = heap::load<Handle>(thread, self, signersField);
  return signers ? cloneObject(thread, signers) : Handle();
}

void setSigners(Thread& thread, Handle self, Handle signers) {
  if (classFromMirror(thread, self).file != nullptr) heap::store<Handle>(thread, self, signersField, signers);
}

Handle getProtectionDomain(Thread& thread, Handle self) {
  return heap::load<Handle>(thread, self, known::classProtectionDomain);
}

Result<Handle> getGenericSignature(Thread& thread, Handle self) {
  Class& type = classFromMirror(thread, self);
  return type.file != nullptr ? genericSignature(thread, type, type.file->attributes) : Handle();
}

Result<Handle> classAttribute(Thread& thread, Handle mirror, std::string_view name) {
  Class& type = classFromMirror(thread, mirror);
  return type.file != nullptr ? attributeBytes(thread, type, type.file->attributes, name) : Handle();
}

Result<Handle> getRawAnnotations(Thread& thread, Handle self) {
  return classAttribute(thread, self, "RuntimeVisibleAnnotations");
}

Result<Handle> getRawTypeAnnotations(Thread& thread, Handle self) {
  return classAttribute(thread, self, "RuntimeVisibleTypeAnnotations");
}

}  // namespace

void bindClass(NativeRegistry& natives) {
  natives.bindNothing(kClass, "registerNatives", "()V");
  natives.bind<&forName>(kClass, "forName0",
                         "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;", Site::Local);
  natives.bind<&getPrimitiveClass>(kClass, "getPrimitiveClass", "(Ljava/lang/String;)Ljava/lang/Class;", Site::Local);
  natives.bind<&isInstance>(kClass, "isInstance", "(Ljava/lang/Object;)Z", Site::Local);
  natives.bind<&isAssignableFrom>(kClass, "isAssignableFrom", "(Ljava/lang/Class;)Z", Site::Local);
  natives.bind<&isInterface>(kClass, "isInterface", "()Z", Site::Local);
  natives.bind<&isArray>(kClass, "isArray", "()Z", Site::Local);
  natives.bind<&isPrimitive>(kClass, "isPrimitive", "()Z", Site::Local);
  natives.bind<&isHidden>(kClass, "isHidden", "()Z", Site::Local);
  natives.bind<&initClassName>(kClass, "initClassName", "()Ljava/lang/String;", Site::Local);
  natives.bind<&getSuperclass>(kClass, "getSuperclass", "()Ljava/lang/Class;", Site::Local);
  natives.bind<&getInterfaces>(kClass, "getInterfaces0", "()[Ljava/lang/Class;", Site::Local);
  natives.bind<&getSigners>(kClass, "getSigners", "()[Ljava/lang/Object;", Site::Local);
  natives.bind<&setSigners>(kClass, "setSigners", "([Ljava/lang/Object;)V", Site::Local);
  natives.bind<&getProtectionDomain>(kClass, "getProtectionDomain0", "()Ljava/security/ProtectionDomain;", Site::Local);
  natives.bind<&getProtectionDomain>("java/security/AccessController", "getProtectionDomain",
                                     "(Ljava/lang/Class;)Ljava/security/ProtectionDomain;", Site::Local);
  natives.bind<&getGenericSignature>(kClass, "getGenericSignature0", "()Ljava/lang/String;", Site::Local);
  natives.bind<&getRawAnnotations>(kClass, "getRawAnnotations", "()[B", Site::Local);
  natives.bind<&getRawTypeAnnotations>(kClass, "getRawTypeAnnotations", "()[B", Site::Local);
}

}  // namespace ferry::stdlib
