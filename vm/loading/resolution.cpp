#include "vm/loading/resolution.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "vm/calls/exceptions.h"
#include "vm/classfile/byte_reader.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_loading.h"
#include "vm/loading/loader_constraints.h"
#include "vm/loading/method_handles.h"
#include "vm/loading/modules.h"
#include "vm/remote/local_authority.h"

namespace ferry::vm {
namespace {

constinit KnownClass linkageErrorClass{"java/lang/LinkageError"};
constinit KnownClass virtualMachineErrorClass{"java/lang/VirtualMachineError"};
// Reflection's generated classes extend it, and may use any member.
constinit KnownClass magicAccessorClass{"jdk/internal/reflect/MagicAccessorImpl"};

// The first outcome of resolving an entry holds for ever, whichever threads race: either its value, or a LinkageError
// (JVMS 5.4.3). Both are recorded under the mutex.
std::mutex outcomesMutex;
std::map<std::pair<Class*, uint16_t>, Object**> failures;

Object** findFailure(Class& from, uint16_t index) {
  auto found = failures.find({&from, index});
  return found != failures.end() ? found->second : nullptr;
}

Object** earlierFailure(Class& from, uint16_t index) {
  std::scoped_lock lock(outcomesMutex);
  return findFailure(from, index);
}

// Records the value, or else the failure, unless the entry has an outcome. Returns the outcome that it has then.
template <typename T>
Result<T*> settle(Thread& thread, Class& from, uint16_t index, T* value, Handle failure) {
  std::scoped_lock lock(outcomesMutex);
  if (T* known = alreadyResolved<T>(from, index)) return known;
  if (Object** earlier = findFailure(from, index)) return throwObject(thread, Handle(earlier));
  if (failure) {
    failures.try_emplace({&from, index}, from.storage->newRoot(failure.get()));
    return throwObject(thread, failure);
  }
  from.resolved[index] = static_cast<void*>(value);
  return value;
}

// Other errors, such as running out of memory, say nothing about the entry.
template <typename T>
bool isOutcome(Thread& thread, const Result<T*>& result) {
  return result.ok() || linkageErrorClass.isSupertypeOf(classOf(thread.pendingException));
}

template <typename T, typename Resolve>
Result<T*> resolveOnce(Thread& thread, Class& from, uint16_t index, Resolve resolve) {
  if (T* known = alreadyResolved<T>(from, index)) return known;
  if (Object** failure = earlierFailure(from, index)) return throwObject(thread, Handle(failure));
  HandleScope scope(thread);
  Result<T*> result = resolve();
  if (!isOutcome(thread, result)) return Thrown{};
  return settle(thread, from, index, result.value(), thread.takeException());
}

bool skipsAccessChecks(const Class& from) { return from.loader->isBoot() || magicAccessorClass.isSupertypeOf(from); }

Thrown throwIllegalAccess(Thread& thread, std::string_view message) {
  return throwNew(thread, "java/lang/IllegalAccessError", message);
}

Thrown throwIncompatible(Thread& thread, std::string_view message) {
  return throwNew(thread, "java/lang/IncompatibleClassChangeError", message);
}

// JVMS 5.4.4: another package's protected instance member must be named through a relative of the class that uses it.
bool isNamedThroughStranger(const Class& from, const Class& named, const Class& holder, uint16_t flags) {
  return (flags & (kProtected | kStatic)) == kProtected && !from.sharesPackageWith(holder) &&
         !from.isSubtypeOf(named) && !named.isSubtypeOf(from);
}

Result<void> checkAccess(Thread& thread, Class& from, Class& named, Class& holder, const MemberInfo& member) {
  if (skipsAccessChecks(from)) return {};
  if (FERRY_TRY(canAccessMember(thread, from, holder, member.flags)) &&
      !isNamedThroughStranger(from, named, holder, member.flags)) {
    return constrainLoaders(thread, from, holder, member);
  }
  return throwIllegalAccess(
      thread, fmt::format("class {} tried to access {}.{}", from.javaName(), holder.javaName(), member.name));
}

Result<Handle> createConstant(Thread& thread, Class& from, uint16_t index) {
  const ConstantPool& pool = from.pool();
  switch (pool.tag(index)) {
    case ConstantTag::String: return internedString(thread, pool.text(index));
    case ConstantTag::MethodType:
    case ConstantTag::MethodHandle:
    case ConstantTag::Dynamic: return runConfig().authority->linkConstant(thread, from, index);
    default: return box(thread, basicTypeOf(pool.valueDescriptor(index)), {.bits = pool.bits(index)});
  }
}

// JVMS 6.5, invokespecial: a call on a superclass is looked up from the direct superclass.
Result<Method*> selectSpecial(Thread& thread, Class& from, Class& named, Method& resolved) {
  if (resolved.isConstructor()) {
    if (resolved.holder == &named) return &resolved;
    return throwNew(thread, "java/lang/NoSuchMethodError",
                    "'" + sourceSignature(named, resolved.name(), resolved.descriptor()) + "'");
  }
  bool isSuperCall = !named.is(kInterface) && &named != &from && from.isSubtypeOf(named) && !resolved.is(kPrivate);
  Class& start = isSuperCall ? *from.super : named;
  Method* method = start.findMethod(resolved.name(), resolved.descriptor());
  if (method->holder == &start || !method->holder->is(kInterface)) return method;
  std::vector<Method*> defaults = start.maximallySpecificMethods(resolved.name(), resolved.descriptor());
  if (std::ranges::count_if(defaults, [](Method* candidate) { return !candidate->is(kAbstract); }) <= 1) return method;
  return &from.storage->newMethod(*method->holder, *method->info, MethodKind::ConflictingDefaults);
}

Result<Class*> loadNamedClass(Thread& thread, Class& from, uint16_t index) {
  std::string_view name = from.pool().text(index);
  if (name == from.file->name) return &from;
  Class* type = FERRY_TRY(loadClass(thread, *from.loader, name));
  if (type->sharesPackageWith(from) || skipsAccessChecks(from)) return type;
  if (!type->is(kPublic)) {
    return throwIllegalAccess(
        thread, fmt::format("failed to access class {} from class {}", type->javaName(), from.javaName()));
  }
  FERRY_TRY(checkModuleAccess(thread, from, *type));
  return type;
}

}  // namespace

Result<Class*> LocalAuthority::settleClassEntry(Thread& thread, Class& from, uint16_t index, Class* type,
                                                Handle failure) {
  return settle(thread, from, index, type, failure);
}

Result<Handle> LocalAuthority::linkConstant(Thread& thread, Class& from, uint16_t index) {
  switch (from.pool().tag(index)) {
    case ConstantTag::MethodType: return methodTypeFor(thread, from, from.pool().text(index));
    case ConstantTag::MethodHandle: return linkMethodHandleConstant(thread, from, index);
    default: return linkDynamicConstant(thread, from, index);
  }
}

Result<Class*> resolveClass(Thread& thread, Class& from, uint16_t index) {
  return resolveOnce<Class>(thread, from, index, [&]() -> Result<Class*> {
    Result<Class*> found = loadNamedClass(thread, from, index);
    // A loader may fail for one node and then succeed for another, so the master has the outcome that counts. The JDK's
    // classes are always there. Members follow from classes, and the master links all other constants.
    bool isCertain = from.isPartOfJdk() || (found.ok() && found.value()->isPartOfJdk());
    if (isCertain || !isOutcome(thread, found)) return found;
    return runConfig().authority->settleClassEntry(thread, from, index, found.value(), thread.takeException());
  });
}

Result<Field*> resolveField(Thread& thread, Class& from, uint16_t index) {
  return resolveOnce<Field>(thread, from, index, [&]() -> Result<Field*> {
    MemberReference reference = from.pool().member(index);
    Class& named = *FERRY_TRY(resolveClass(thread, from, reference.classIndex));
    Field* field = named.findField(reference.name, reference.descriptor);
    if (field == nullptr) return throwNew(thread, "java/lang/NoSuchFieldError", reference.name);
    FERRY_TRY(checkAccess(thread, from, named, *field->holder, *field->info));
    return field;
  });
}

Result<Method*> resolveMethod(Thread& thread, Class& from, uint16_t index) {
  return resolveOnce<Method>(thread, from, index, [&]() -> Result<Method*> {
    MemberReference reference = from.pool().member(index);
    Class& named = *FERRY_TRY(resolveClass(thread, from, reference.classIndex));
    if (named.is(kInterface) != (from.pool().tag(index) == ConstantTag::InterfaceMethodref)) {
      return throwIncompatible(thread, named.is(kInterface)
                                           ? "Found interface " + named.javaName() + ", but class was expected"
                                           : "Found class " + named.javaName() + ", but interface was expected");
    }
    Method* method = findSignaturePolymorphic(named, reference.name);
    if (method == nullptr) method = named.findMethod(reference.name, reference.descriptor);
    if (method == nullptr) {
      return throwNew(thread, "java/lang/NoSuchMethodError",
                      "'" + sourceSignature(named, reference.name, reference.descriptor) + "'");
    }
    // An array's clone is public.
    if (!named.isArray() || reference.name != "clone")
      FERRY_TRY(checkAccess(thread, from, named, *method->holder, *method->info));
    return method;
  });
}

Result<Handle> resolveConstant(Thread& thread, Class& from, uint16_t index) {
  if (from.pool().tag(index) == ConstantTag::Class) return FERRY_TRY(resolveClass(thread, from, index))->mirror();
  return Handle(FERRY_TRY(resolveOnce<Object*>(thread, from, index, [&]() -> Result<Object**> {
    return from.storage->newRoot(FERRY_TRY(createConstant(thread, from, index)).get());
  })));
}

Result<Field*> linkField(Thread& thread, Method& from, Opcode opcode, uint16_t index) {
  Field& field = *FERRY_TRY(resolveField(thread, *from.holder, index));
  auto name = [&] { return fmt::format("{}.{}", field.holder->javaName(), field.name()); };
  bool wantsStatic = opcode == Opcode::getstatic || opcode == Opcode::putstatic;
  if (field.is(kStatic) != wantsStatic) {
    return throwIncompatible(thread, (wantsStatic ? "Expected static field " : "Expected non-static field ") + name());
  }
  if (field.is(kFinal) && (opcode == Opcode::putstatic || opcode == Opcode::putfield)) {
    bool isInitializer =
        from.holder->file->majorVersion < classVersionOfJava(9) || from.name() == (wantsStatic ? "<clinit>" : "<init>");
    if (field.holder != from.holder || !isInitializer) {
      return throwIllegalAccess(thread, "Update to final field " + name() + " attempted from " + from.qualifiedName());
    }
  }
  return &field;
}

Result<Method*> linkMethod(Thread& thread, Class& from, Opcode opcode, uint16_t index) {
  Method& method = *FERRY_TRY(resolveMethod(thread, from, index));
  if (method.is(kStatic) != (opcode == Opcode::invokestatic)) {
    return throwIncompatible(
        thread, fmt::format("{} method '{}'", method.is(kStatic) ? "Expecting non-static" : "Expected static",
                            method.sourceSignature()));
  }
  if (opcode != Opcode::invokespecial) return &method;
  return selectSpecial(thread, from, *alreadyResolved<Class>(from, from.pool().member(index).classIndex), method);
}

Result<Class*> nestHostOf(Thread& thread, Class& type) {
  if (Class* host = type.nestHost) return host;
  Class* host = &type;
  Bytes attribute = type.file != nullptr ? type.file->attributes.find(type.pool(), "NestHost") : Bytes();
  if (!attribute.empty()) {
    Result<Class*> claimed = resolveClass(thread, type, ByteReader(attribute).u2());
    if (!claimed.ok()) {
      if (virtualMachineErrorClass.isSupertypeOf(classOf(thread.pendingException))) return Thrown{};
      thread.pendingException = nullptr;
    } else if (const ClassFile* file = claimed.value()->file.get(); file && claimed.value()->sharesPackageWith(type)) {
      auto isThisClass = [&](uint16_t index) { return file->pool.text(index) == type.name; };
      if (std::ranges::any_of(file->indexList(file->attributes, "NestMembers"), isThisClass)) host = claimed.value();
    }
  }
  type.nestHost = host;
  return host;
}

Result<bool> canAccessMember(Thread& thread, Class& from, Class& holder, uint16_t flags) {
  if ((flags & kPublic) != 0 || &from == &holder) return true;
  if ((flags & kPrivate) != 0) {
    Class* host = FERRY_TRY(nestHostOf(thread, from));
    return host == FERRY_TRY(nestHostOf(thread, holder));
  }
  return from.sharesPackageWith(holder) || ((flags & kProtected) != 0 && from.isSubtypeOf(holder));
}

void forgetFailedResolutions(Class& from) {
  std::scoped_lock lock(outcomesMutex);
  failures.erase(failures.lower_bound({&from, 0}), failures.upper_bound({&from, UINT16_MAX}));
}

}  // namespace ferry::vm
