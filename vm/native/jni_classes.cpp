// JNI: classes, the ids of their members, reflection and RegisterNatives.
#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/loading/class_loading.h"
#include "vm/native/jni_env.h"
#include "vm/native/jni_functions.h"
#include "vm/native/jni_methods.h"
#include "vm/native/reflected_members.h"

namespace ferry::vm {
namespace {

constexpr std::string_view kNativeLibraries = "jdk/internal/loader/NativeLibraries";
constinit KnownMethod classLoadingTheLibrary{kNativeLibraries, "getFromClass", "()Ljava/lang/Class;"};
constinit KnownMethod systemClassLoader{"java/lang/ClassLoader", "getSystemClassLoader", "()Ljava/lang/ClassLoader;"};

// That of the running native method's class; in JNI_OnLoad, that of the class that asked for the library; and on a
// thread that has no Java frames, the system class loader.
Result<Loader*> callersLoader(Thread& thread) {
  Class* caller = nullptr;
  walkStack(thread, [&](CodePosition position) {
    caller = position.method->holder;
    return false;
  });
  if (caller == nullptr) return &Loader::of(thread, FERRY_TRY(call(thread, systemClassLoader)).reference);
  if (caller->loader->isBoot() && caller->name == kNativeLibraries) {
    Handle mirror = FERRY_TRY(call(thread, classLoadingTheLibrary)).reference;
    if (mirror) caller = &classFromMirror(thread, mirror);
  }
  return caller->loader;
}

Result<Handle> findAndInitialize(Thread& thread, std::string_view name) {
  if (name.empty() || name.find('.') != std::string_view::npos) {
    return throwNew(thread, "java/lang/NoClassDefFoundError", name);
  }
  // Libraries commonly pass a descriptor, and stock `java` lets them.
  if (name.starts_with('L') && name.ends_with(';')) name = name.substr(1, name.size() - 2);
  Loader* loader = FERRY_TRY(callersLoader(thread));
  Class* type = FERRY_TRY(loadClass(thread, *loader, name));
  FERRY_TRY(initialize(thread, *type));
  return type->mirror();
}

jclass findClassNamed(JNIEnv* env, const char* name) {
  JniEntry vm(env);
  return vm.result<jclass>(findAndInitialize(vm.thread, name != nullptr ? name : ""));
}

jclass defineClassFrom(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  JniEntry vm(env);
  ClassDefinition definition;
  if (name != nullptr) definition.expectedName = name;
  Result<Class*> type = defineClass(vm.thread, Loader::of(vm.thread, vm.handle(loader)),
                                    std::vector<uint8_t>(bytes, bytes + std::max(length, 0)), definition);
  return type.ok() ? vm.result<jclass>(type.value()->mirror()) : nullptr;
}

jclass getSuperclass(JNIEnv* env, jclass mirror) {
  JniEntry vm(env);
  Class& type = vm.type(mirror);
  return type.super == nullptr || type.is(kInterface) ? nullptr : vm.result<jclass>(type.super->mirror());
}

jboolean isAssignableFrom(JNIEnv* env, jclass subtype, jclass supertype) {
  JniEntry vm(env);
  Class& from = vm.type(subtype);
  Class& to = vm.type(supertype);
  return from.isPrimitive() || to.isPrimitive() ? &from == &to : from.isSubtypeOf(to);
}

jclass getObjectClass(JNIEnv* env, jobject object) {
  JniEntry vm(env);
  return vm.result<jclass>(classOf(vm.handle(object)).mirror());
}

jboolean isInstanceOf(JNIEnv* env, jobject reference, jclass mirror) {
  JniEntry vm(env);
  Handle object = vm.handle(reference);
  if (!object) return JNI_TRUE;
  Class& type = vm.type(mirror);
  return !type.isPrimitive() && type.isInstance(object);
}

jobject getModule(JNIEnv* env, jclass reference) {
  JniEntry vm(env);
  Handle mirror = vm.handle(reference);
  if (!mirror) return vm.result(throwNullPointer(vm.thread));
  return vm.result(heap::load<Handle>(vm.thread, mirror, known::classModule));
}

jobject allocObject(JNIEnv* env, jclass type) {
  JniEntry vm(env);
  return vm.result(newUnconstructed(vm.thread, vm.type(type)));
}

template <bool kIsStatic>
jmethodID getMethodId(JNIEnv* env, jclass mirror, const char* name, const char* descriptor) {
  JniEntry vm(env);
  Class& type = vm.type(mirror);
  if (!initialize(vm.thread, type).ok()) return nullptr;
  Method* method = name[0] == '<' ? type.findDeclaredMethod(name, descriptor) : type.findMethod(name, descriptor);
  if (method == nullptr || method->is(kStatic) != kIsStatic) {
    (void)throwNew(vm.thread, "java/lang/NoSuchMethodError", name);
    return nullptr;
  }
  return reinterpret_cast<jmethodID>(method);
}

template <bool kIsStatic>
jfieldID getFieldId(JNIEnv* env, jclass mirror, const char* name, const char* descriptor) {
  JniEntry vm(env);
  Class& type = vm.type(mirror);
  if (!initialize(vm.thread, type).ok()) return nullptr;
  Field* field = type.findField(name, descriptor);
  if (field == nullptr || field->is(kStatic) != kIsStatic) {
    (void)throwNew(vm.thread, "java/lang/NoSuchFieldError", name);
    return nullptr;
  }
  return reinterpret_cast<jfieldID>(field);
}

jmethodID fromReflectedMethod(JNIEnv* env, jobject executable) {
  JniEntry vm(env);
  Method& method = methodFromReflected(vm.thread, vm.handle(executable));
  return initialize(vm.thread, *method.holder).ok() ? reinterpret_cast<jmethodID>(&method) : nullptr;
}

jfieldID fromReflectedField(JNIEnv* env, jobject reflected) {
  JniEntry vm(env);
  Field& field = fieldFromReflected(vm.thread, vm.handle(reflected));
  return initialize(vm.thread, *field.holder).ok() ? reinterpret_cast<jfieldID>(&field) : nullptr;
}

jobject toReflectedMethod(JNIEnv* env, jclass /*type*/, jmethodID id, jboolean /*isStatic*/) {
  JniEntry vm(env);
  Method& method = *reinterpret_cast<Method*>(id);
  return vm.result(method.isConstructor() ? newReflectedConstructor(vm.thread, method)
                                          : newReflectedMethod(vm.thread, method));
}

jobject toReflectedField(JNIEnv* env, jclass /*type*/, jfieldID id, jboolean /*isStatic*/) {
  JniEntry vm(env);
  return vm.result(newReflectedField(vm.thread, *reinterpret_cast<Field*>(id)));
}

jint registerNatives(JNIEnv* env, jclass mirror, const JNINativeMethod* entries, jint count) {
  JniEntry vm(env);
  Class& type = vm.type(mirror);
  for (const JNINativeMethod& entry : std::span(entries, std::max(count, 0))) {
    Method* method = type.findMethod(entry.name, entry.signature);
    if (method == nullptr || !method->is(kNative)) {
      const char* cause = method == nullptr ? " name or signature does not match" : " is not declared as native";
      (void)throwNew(vm.thread, "java/lang/NoSuchMethodError",
                     "Method " + type.javaName() + "." + entry.name + entry.signature + cause);
      return JNI_ERR;
    }
    setJniCode(*method, entry.fnPtr);
  }
  return JNI_OK;
}

jint unregisterNatives(JNIEnv* env, jclass mirror) {
  JniEntry vm(env);
  for (Method* method : vm.type(mirror).methods) {
    if (method->is(kNative) && method->native.load() != nullptr) setJniCode(*method, nullptr);
  }
  return JNI_OK;
}

}  // namespace

void addClassFunctions(JNINativeInterface_& table) {
  table.FindClass = findClassNamed;
  table.DefineClass = defineClassFrom;
  table.GetSuperclass = getSuperclass;
  table.IsAssignableFrom = isAssignableFrom;
  table.GetObjectClass = getObjectClass;
  table.IsInstanceOf = isInstanceOf;
  table.GetModule = getModule;
  table.AllocObject = allocObject;
  table.GetMethodID = getMethodId<false>;
  table.GetStaticMethodID = getMethodId<true>;
  table.GetFieldID = getFieldId<false>;
  table.GetStaticFieldID = getFieldId<true>;
  table.FromReflectedMethod = fromReflectedMethod;
  table.FromReflectedField = fromReflectedField;
  table.ToReflectedMethod = toReflectedMethod;
  table.ToReflectedField = toReflectedField;
  table.RegisterNatives = registerNatives;
  table.UnregisterNatives = unregisterNatives;
}

}  // namespace ferry::vm
