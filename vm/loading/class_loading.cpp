#include "vm/loading/class_loading.h"

#include <fmt/core.h>

#include <algorithm>

#include "vm/calls/calls.h"
#include "vm/calls/exceptions.h"
#include "vm/code/compiled_code.h"
#include "vm/heap/allocation.h"
#include "vm/heap/heap_access.h"
#include "vm/heap/strings.h"
#include "vm/loading/class_building.h"
#include "vm/loading/class_unloading.h"
#include "vm/loading/modules.h"
#include "vm/remote/local_authority.h"
#include "vm/runtime/runtime.h"
#include "vm/support/jdk_image.h"
#include "vm/threads/monitors.h"

namespace ferry::vm {
namespace {

constinit KnownClass classNotFoundClass{"java/lang/ClassNotFoundException"};
constinit KnownClass accessorLoaderClass{"jdk/internal/reflect/DelegatingClassLoader"};
constinit KnownClass serializableClass{"java/io/Serializable"};
constinit KnownField mirrorLoader{"java/lang/Class", "classLoader"};
constinit KnownField mirrorComponent{"java/lang/Class", "componentType"};
constinit KnownField mirrorClassData{"java/lang/Class", "classData"};
constinit KnownField loaderUnnamedModule{"java/lang/ClassLoader", "unnamedModule"};
constinit KnownField loaderParallelLocks{"java/lang/ClassLoader", "parallelLockMap"};
constinit KnownMethod loaderLoadClass{"java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"};

constexpr std::string_view kPrimitiveDescriptors = "ZBCSIJFDV";
constexpr size_t kMaxArrayDimensions = 255;
// Building a class takes time that is quadratic in this, and walking its supertypes takes stack.
constexpr size_t kMaxSupertypes = 1024;

bool mirrorsExist = false;
std::atomic<bool> modulesExist = false;
Object** bootUnnamedModule = nullptr;

// The classes whose supertypes this thread is loading. Meeting one of them again is a cycle.
thread_local std::vector<std::pair<Loader*, std::string_view>> beingDefined;

Thrown throwNoClassDefinition(Thread& thread, std::string_view message, Handle cause = {}) {
  return throwNew(thread, "java/lang/NoClassDefFoundError", message, cause);
}

Thrown throwIncompatible(Thread& thread, std::string_view message) {
  return throwNew(thread, "java/lang/IncompatibleClassChangeError", message);
}

Result<void> createHeapObjects(Thread& thread, Class& type, const ClassDefinition& definition = {}) {
  if (!mirrorsExist) return {};
  HandleScope scope(thread);
  Handle mirror = FERRY_TRY(allocateInstance(thread, *known::classClass.loaded().hub));
  heap::store<int32_t>(thread, mirror, known::classId, static_cast<int32_t>(type.id));
  heap::store<Handle>(thread, mirror, mirrorLoader, type.loader->object());
  heap::store<Handle>(thread, mirror, known::classModule, moduleOf(thread, type));
  heap::store<Handle>(thread, mirror, known::classProtectionDomain, definition.protectionDomain);
  heap::store<Handle>(thread, mirror, mirrorClassData, definition.classData);
  if (type.isArray()) heap::store<Handle>(thread, mirror, mirrorComponent, type.component->mirror());
  type.mirrorRoot = mirror.get();
  if (type.staticsHub != nullptr) type.staticsRoot = FERRY_TRY(allocateInstance(thread, *type.staticsHub)).get();
  return {};
}

bool permits(Thread& thread, const Class& sealed, const Class& subtype) {
  const ClassFile& file = *sealed.file;
  if (file.attributes.find(file.pool, "PermittedSubclasses").data() == nullptr) return true;
  return sealed.loader == subtype.loader && moduleOf(thread, sealed) == moduleOf(thread, subtype) &&
         (subtype.is(kPublic) || subtype.sharesPackageWith(sealed)) &&
         std::ranges::any_of(file.indexList(file.attributes, "PermittedSubclasses"),
                             [&](uint16_t index) { return file.pool.text(index) == subtype.name; });
}

// JVMS 5.3.5.
Result<Class*> loadSupertype(Thread& thread, Class& type, std::string_view name, bool wantsInterface) {
  Class& super = *FERRY_TRY(loadClass(thread, *type.loader, name));
  if (type.loader->isBoot()) return &super;
  auto explain = [&](std::string_view why) {
    return fmt::format("class {} {} {}", type.javaName(), why, super.javaName());
  };
  if (super.is(kInterface) != wantsInterface) {
    return throwIncompatible(thread, explain(wantsInterface ? "cannot implement class" : "cannot extend interface"));
  }
  if (super.is(kFinal)) return throwIncompatible(thread, explain("cannot inherit from final class"));
  if (!permits(thread, super, type)) return throwIncompatible(thread, explain("cannot inherit from sealed type"));
  // Only reflection's own loaders may extend the classes that are exempt from verification and access checks.
  bool isAccessor = accessorLoaderClass.isSupertypeOf(classOf(type.loader->object()));
  if (!super.is(kPublic) && !super.sharesPackageWith(type) && !isAccessor) {
    return throwNew(thread, "java/lang/IllegalAccessError", explain("cannot access its supertype"));
  }
  if (!isAccessor) FERRY_TRY(checkModuleAccess(thread, type, super));
  return &super;
}

Result<void> loadDirectSupertypes(Thread& thread, Class& type) {
  const ClassFile& file = *type.file;
  if (!file.superName.empty()) type.super = FERRY_TRY(loadSupertype(thread, type, file.superName, false));
  for (std::string_view name : file.interfaceNames) {
    type.interfaces.push_back(FERRY_TRY(loadSupertype(thread, type, name, true)));
  }
  return {};
}

Result<void> loadSupertypes(Thread& thread, Class& type) {
  std::pair<Loader*, std::string_view> self{type.loader, type.name};
  if (std::ranges::find(beingDefined, self) != beingDefined.end()) {
    return throwNew(thread, "java/lang/ClassCircularityError", type.name);
  }
  beingDefined.push_back(self);
  Result<void> outcome = loadDirectSupertypes(thread, type);
  beingDefined.pop_back();
  return outcome;
}

size_t countSupertypes(const Class& type) {
  size_t classes = 0;
  for (const Class* super = type.super; super != nullptr; super = super->super) classes++;
  std::vector<Class*> interfaces = type.interfaces;
  auto inherit = [&](const Class* from) { std::ranges::copy(from->allInterfaces, std::back_inserter(interfaces)); };
  if (type.super != nullptr) inherit(type.super);
  std::ranges::for_each(type.interfaces, inherit);
  std::ranges::sort(interfaces);
  return classes + interfaces.size() - std::ranges::unique(interfaces).size();
}

Result<std::unique_ptr<ClassFile>> parse(Thread& thread, std::vector<uint8_t> bytes, Trust trust,
                                         const ClassDefinition& definition) {
  ParsedClassFile parsed = parseClassFile(std::move(bytes), trust);
  std::string_view expected = definition.expectedName;
  if (const auto* error = std::get_if<ClassFileError>(&parsed)) {
    bool isFormat = error->kind == ClassFileError::Kind::Format;
    return throwNew(thread, isFormat ? "java/lang/ClassFormatError" : "java/lang/UnsupportedClassVersionError",
                    fmt::format("{}: {}", expected.empty() ? "class file" : expected, error->message));
  }
  auto file = std::get<std::unique_ptr<ClassFile>>(std::move(parsed));
  if ((file->flags & kModule) != 0) return throwNoClassDefinition(thread, fmt::format("{} is not a class", file->name));
  if (!definition.isHidden && !expected.empty() && expected != file->name) {
    return throwNoClassDefinition(thread, fmt::format("{} (wrong name: {})", expected, file->name));
  }
  return file;
}

// Builds a class, but does not record it under its name.
Result<Class*> createClass(Thread& thread, Loader& storage, std::vector<uint8_t> bytes, Trust trust,
                           const ClassDefinition& definition) {
  std::unique_ptr<ClassFile> file = FERRY_TRY(parse(thread, std::move(bytes), trust, definition));
  Class& type = storage.newClass(std::string(definition.expectedName.empty() ? file->name : definition.expectedName));
  if (definition.isHidden) type.name += fmt::format("+{:#018x}", type.id);
  type.file = std::move(file);
  type.flags = type.file->flags;
  type.isHidden = definition.isHidden;
  type.honoursVmAnnotations = definition.honoursVmAnnotations || type.isPartOfJdk();
  if (definition.isHidden) type.nestHost = definition.nestHost != nullptr ? definition.nestHost : &type;
  if (!loadSupertypes(thread, type).ok()) {
    type.file.reset();  // The class stays in its loader, and a program may try again and again.
    return Thrown{};
  }
  if (countSupertypes(type) > kMaxSupertypes) {
    return throwNew(thread, "java/lang/LinkageError",
                    fmt::format("class {} has more than {} supertypes", type.javaName(), kMaxSupertypes));
  }

  std::vector<Method*> overridden = FERRY_TRY(buildClass(thread, type));
  auto final = std::ranges::find_if(overridden, [](Method* method) { return method->is(kFinal); });
  if (final != overridden.end()) {
    return throwIncompatible(
        thread, fmt::format("class {} overrides final method {}", type.javaName(), (*final)->qualifiedName()));
  }
  FERRY_TRY(createHeapObjects(thread, type, definition));
  markOverridden(thread, overridden);
  announceClass(thread, type);
  return &type;
}

// Null if there is no such class and no loader has said so with an exception.
Result<Class*> lookUp(Thread& thread, Loader& loader, std::string_view name) {
  if (!name.starts_with('[')) {
    if (Class* loaded = loader.findLoaded(name)) return loaded;
    return loader.isBoot() ? findBootClass(thread, name) : runConfig().authority->askLoader(thread, loader, name);
  }
  std::string_view component = name.substr(1);
  if (component.size() == 1 && component != "V" && kPrimitiveDescriptors.find(component) != std::string_view::npos) {
    return &primitiveArrayClass(basicTypeOf(component));
  }
  if (component.size() > 2 && component.starts_with('L') && component.ends_with(';') && component[1] != '[') {
    component = component.substr(1, component.size() - 2);
  } else if (!component.starts_with('[') || name.find_first_not_of('[') > kMaxArrayDimensions) {
    return nullptr;
  }
  Class* componentClass = FERRY_TRY(lookUp(thread, loader, component));
  if (componentClass == nullptr) return nullptr;
  return arrayClassOf(thread, *componentClass);
}

// Until the modules are defined, only java.base is visible.
bool isVisibleToBootLoader(std::string_view name) {
  if (name.starts_with("ferry/")) return true;
  if (modulesExist) return bool(Loader::boot().findModule(name.substr(0, name.rfind('/'))));
  const char* module = runtime().image->moduleOf(name);
  return module != nullptr && std::string_view(module) == "java.base";
}

}  // namespace

Result<Class*> findBootClass(Thread& thread, std::string_view name) {
  if (Class* loaded = Loader::boot().findLoaded(name)) return loaded;
  return runConfig().authority->loadBootClass(thread, name);
}

Result<Class*> LocalAuthority::loadBootClass(Thread& thread, std::string_view name) {
  Loader& boot = Loader::boot();
  std::optional<std::vector<uint8_t>> bytes = isVisibleToBootLoader(name) ? readBootClass(name) : std::nullopt;
  if (!bytes) return nullptr;
  ClassDefinition definition;
  definition.expectedName = name;
  Class& type = *FERRY_TRY(createClass(thread, boot, std::move(*bytes), Trust::Jdk, definition));
  type.isFromJdkImage = true;
  // Threads may race to here. The loser's class is never seen.
  return recordClass(thread, boot, type);
}

// A worker runs this too, for a loader of the program's own.
Result<Class*> LocalAuthority::askLoader(Thread& thread, Loader& loader, std::string_view name) {
  HandleScope scope(thread);
  Handle javaName = FERRY_TRY(newString(thread, dottedName(name)));
  // A loader that is not parallel capable expects the VM to hold its lock.
  bool needsLock = !heap::load<Handle>(thread, loader.object(), loaderParallelLocks);
  if (needsLock) monitorEnter(thread, loader.object());
  Result<Value> answer = call(thread, loaderLoadClass, {loader.object(), javaName});
  if (needsLock) tryExitMonitor(thread, loader.object().get());
  Handle mirror = FERRY_TRY(answer).reference;
  if (!mirror) return nullptr;
  Class& type = classFromMirror(thread, mirror);
  if (type.name != name || type.isHidden || type.isPrimitive()) return nullptr;
  return runConfig().authority->recordClass(thread, loader, type);
}

Result<Class*> findClass(Thread& thread, Loader& loader, std::string_view name) {
  if (Class* type = FERRY_TRY(lookUp(thread, loader, name))) return type;
  return throwNew(thread, "java/lang/ClassNotFoundException", name);
}

Result<Class*> loadClass(Thread& thread, Loader& loader, std::string_view name) {
  Result<Class*> found = lookUp(thread, loader, name);
  if (found.ok() ? found.value() != nullptr : !classNotFoundClass.isSupertypeOf(classOf(thread.pendingException))) {
    return found;
  }
  return throwNoClassDefinition(thread, name, thread.takeException());
}

Result<Class*> loadType(Thread& thread, Loader& loader, std::string_view descriptor) {
  if (descriptor.size() == 1) return &primitiveClass(basicTypeOf(descriptor));
  return loadClass(thread, loader, descriptor[0] == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor);
}

Result<Class*> defineClass(Thread& thread, Loader& loader, std::vector<uint8_t> bytes,
                           const ClassDefinition& definition) {
  return runConfig().authority->defineClass(thread, loader, std::move(bytes), definition);
}

Result<Class*> LocalAuthority::defineClass(Thread& thread, Loader& loader, std::vector<uint8_t> bytes,
                                           const ClassDefinition& definition) {
  Loader& storage = definition.canGoAlone ? loader.newSubloader() : loader;
  unloadIfDue(thread, storage, bytes.size());
  Trust trust = loader.isPartOfJdk() ? Trust::Jdk : Trust::Untrusted;
  Result<Class*> created = createClass(thread, storage, std::move(bytes), trust, definition);
  storage.isPinned = false;
  Class& type = *FERRY_TRY(created);
  keepLoaded(thread, type);
  if (type.isHidden || FERRY_TRY(recordClass(thread, loader, type)) == &type) return &type;
  return throwNew(thread, "java/lang/LinkageError", "attempted duplicate class definition for " + type.javaName());
}

Result<Class*> arrayClassOf(Thread& thread, Class& component) {
  if (Class* existing = component.arrayClass) return existing;
  return runConfig().authority->createArrayClass(thread, component);
}

Result<Class*> LocalAuthority::createArrayClass(Thread& thread, Class& component) {
  Class& type = component.storage->newClass("[" + component.descriptor());
  type.super = &known::objectClass.loaded();
  type.interfaces = {&known::cloneableClass.loaded(), &serializableClass.loaded()};
  FERRY_TRY(buildArrayClass(thread, type, component));
  FERRY_TRY(createHeapObjects(thread, type));
  Class* winner = nullptr;
  return component.arrayClass.compare_exchange_strong(winner, &type) ? &type : winner;
}

Class& primitiveArrayClass(BasicType element) { return *primitiveClass(element).arrayClass; }

Class& classFromMirror(Thread& thread, Handle mirror) {
  return Class::byId(heap::load<int32_t>(thread, mirror, known::classId));
}

Handle moduleOf(Thread& thread, const Class& type) { return runConfig().authority->moduleOf(thread, type); }

Handle LocalAuthority::moduleOf(Thread& thread, const Class& type) {
  if (type.isArray()) return moduleOf(thread, *type.component);
  if (Handle module = type.loader->findModule(type.isPrimitive() ? "java/lang" : type.packageName())) return module;
  if (type.loader->isBoot()) return modulesExist ? Handle(bootUnnamedModule) : Handle();
  return heap::load<Handle>(thread, type.loader->object(), loaderUnnamedModule);
}

void defineModule(Thread& thread, Loader& loader, Handle module, const std::vector<std::string>& packages) {
  loader.addModule(module, packages);
  if (!loader.isBoot() || modulesExist.exchange(true)) return;
  for (Class* type : loader.definedClasses()) {
    if (type->mirror()) heap::store<Handle>(thread, type->mirror(), known::classModule, module);
  }
}

void setBootUnnamedModule(Handle module) { bootUnnamedModule = Loader::boot().newRoot(module.get()); }

void loadCoreClasses(Thread& thread) {
  for (const char* name : {"java/lang/Object", "java/lang/Class", "java/lang/Cloneable", "java/lang/String"}) {
    if (findBootClass(thread, name).value() == nullptr) fatal("the JDK's image lacks the classes of java.lang");
  }
  for (size_t index = 0; index < kPrimitiveDescriptors.size(); index++) {
    std::string_view descriptor = kPrimitiveDescriptors.substr(index, 1);
    Class& type = Loader::boot().newClass(sourceTypeName(descriptor));
    FERRY_ASSERT(buildPrimitiveClass(thread, type, basicTypeOf(descriptor)).ok());
    if (type.basicType != BasicType::Void) FERRY_ASSERT(arrayClassOf(thread, type).ok());
  }
  mirrorsExist = true;
  for (Class* type : Loader::boot().definedClasses()) FERRY_ASSERT(createHeapObjects(thread, *type).ok());
}

}  // namespace ferry::vm
