#include "vm/loading/class_building.h"

#include <algorithm>

#include "vm/calls/exceptions.h"
#include "vm/loading/class_layout.h"
#include "vm/loading/class_loading.h"
#include "vm/runtime/extension.h"
#include "vm/runtime/runtime.h"
#include "vm/support/events.h"
#include "vm/support/jdk_image.h"

namespace ferry::vm {
namespace {

constexpr std::string_view kPrimitiveDescriptors = "ZBCSIJFDV";

std::array<Class*, kPrimitiveDescriptors.size()> primitiveClasses;

Class*& primitiveEntry(BasicType type) { return primitiveClasses[kPrimitiveDescriptors.find(static_cast<char>(type))]; }

bool hasFinalizer(Class& type) {
  Method* finalizer = type.findDeclaredMethod("finalize", "()V");
  if (finalizer == nullptr || finalizer->is(kStatic)) return type.super != nullptr && type.super->hasFinalizer;
  return finalizer->code().bytecode.size() != 1;  // One that only returns is not worth running.
}

// Compiled code leaves out their call of Object's constructor, until that has a finalizer to register.
void addConstructorsBelowObject(Class& type, std::vector<Method*>& methods) {
  Class* top = &type;
  while (top->super->super != nullptr) top = top->super;
  std::ranges::copy_if(top->methods, std::back_inserter(methods), &Method::isConstructor);
}

}  // namespace

std::optional<std::vector<uint8_t>> readBootClass(std::string_view name) {
  const auto& findFerryClass = runtime().options.findFerryClass;
  if (name.starts_with("ferry/") && findFerryClass) return findFerryClass(name);
  std::optional<JdkImage::Entry> entry = runtime().image->find(name);
  return entry ? std::optional(std::move(entry->bytes)) : std::nullopt;
}

Result<std::vector<Method*>> buildClass(Thread& thread, Class& type, std::span<const uint32_t> methodIds) {
  if (!type.isPartOfJdk() && methodIds.empty() && Method::areIdsScarce()) return throwOutOfMemory(thread, "Metaspace");
  type.flags = type.file->flags;
  type.resolved = std::make_unique<std::atomic<void*>[]>(type.pool().size());
  type.resolved[type.file->thisClass] = &type;
  type.methods.reserve(type.file->methods.size());
  for (const MethodInfo& info : type.file->methods) {
    uint32_t id = methodIds.empty() ? 0 : methodIds[type.methods.size()];
    type.methods.push_back(&type.storage->newMethod(type, info, MethodKind::Ordinary, id));
  }
  type.hasFinalizer = hasFinalizer(type);
  std::vector<Method*> overridden = FERRY_TRY(layOutClass(thread, type));
  if (type.hasFinalizer) addConstructorsBelowObject(type, overridden);
  if (type.loader->isBoot()) runtime().nativeLinker->classDefined(type);
  return overridden;
}

Result<void> buildArrayClass(Thread& thread, Class& type, Class& component) {
  type.flags = (component.flags & kPublic) | kFinal | kAbstract;
  type.component = &component;
  type.state = ClassState::Initialized;
  FERRY_TRY(layOutClass(thread, type));
  return {};
}

Result<void> buildPrimitiveClass(Thread& thread, Class& type, BasicType basicType) {
  type.flags = kPublic | kFinal | kAbstract;
  type.basicType = basicType;
  type.state = ClassState::Initialized;
  FERRY_TRY(layOutClass(thread, type));
  primitiveEntry(basicType) = &type;
  return {};
}

Class& primitiveClass(BasicType type) { return *primitiveEntry(type); }

void announceClass(Thread& thread, Class& type) {
  classCounts.loaded++;
  for (Extension* extension : runConfig().extensions) extension->classDefined(thread, type);
  if (!tracing(Topic::Class)) return;
  std::string loaderName = type.loader->isBoot() ? "boot" : classOf(type.loader->object()).javaName();
  emit(Topic::Class, "loaded", type.name, {{"loader", loaderName}});
}

}  // namespace ferry::vm
