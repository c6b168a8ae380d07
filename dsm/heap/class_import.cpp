#include "dsm/heap/class_import.h"

#include "vm/code/compiled_code.h"
#include "vm/loading/class_building.h"
#include "vm/loading/class_loading.h"
#include "vm/runtime/cluster.h"

namespace ferry::dsm {

using namespace vm;

namespace {

uint32_t idOf(const Class* type) { return type != nullptr ? type->id : 0; }

std::unique_ptr<ClassFile> parseImported(ClassDescription& description) {
  if (description.bytes.empty()) {
    std::optional<std::vector<uint8_t>> bytes = readBootClass(description.name);
    if (!bytes) runConfig().cluster->fail("a node's JDK lacks " + description.name);
    description.bytes = *std::move(bytes);
  }
  return std::get<std::unique_ptr<ClassFile>>(parseClassFile(std::move(description.bytes), Trust::Jdk));
}

Result<void> buildImported(Thread& thread, Class& type, ClassDescription& description) {
  if (description.basicType != BasicType::Reference) return buildPrimitiveClass(thread, type, description.basicType);
  if (description.componentId != 0) return buildArrayClass(thread, type, Class::byId(description.componentId));
  type.isFromJdkImage = description.bytes.empty();
  type.file = parseImported(description);
  type.isHidden = description.isHidden;
  type.honoursVmAnnotations = description.honoursVmAnnotations;
  type.nestHost = Class::idTable()[description.nestHostId];
  markOverridden(thread, FERRY_TRY(buildClass(thread, type, description.methodIds)));
  return {};
}

}  // namespace

ClassDescription ClassDescription::of(const Class& type) {
  ClassDescription description;
  description.id = type.id;
  description.loaderId = type.loader->id();
  description.subloaderId = type.storage != type.loader ? type.storage->id() : 0;
  description.loaderIsPartOfJdk = type.isPartOfJdk();
  description.name = type.name;
  description.basicType = type.basicType;
  description.isHidden = type.isHidden;
  description.honoursVmAnnotations = type.honoursVmAnnotations;
  description.superId = idOf(type.super);
  description.componentId = idOf(type.component);
  description.nestHostId = type.isHidden ? idOf(type.nestHost) : 0;
  for (const Class* interface : type.interfaces) description.interfaceIds.push_back(interface->id);
  for (const Method* method : type.methods) description.methodIds.push_back(method->id);
  if (type.file != nullptr && !type.isFromJdkImage) description.bytes = type.file->storage;
  return description;
}

Class& importClass(Thread& thread, ClassDescription description) {
  Loader& loader = Loader::withId(description.loaderId, description.loaderIsPartOfJdk);
  Loader& storage =
      description.subloaderId != 0 ? Loader::withId(description.subloaderId, /*isPartOfJdk=*/false, &loader) : loader;
  Class& type = storage.newClass(description.name, description.id);
  type.super = Class::idTable()[description.superId];
  for (uint32_t id : description.interfaceIds) type.interfaces.push_back(&Class::byId(id));
  if (!buildImported(thread, type, description).ok())
    runConfig().cluster->fail("a node has no room for the class " + type.javaName());
  return type;
}

void publishImportedClass(Thread& thread, Class& type) {
  if (type.isArray()) type.component->arrayClass = &type;
  if (type.file == nullptr) return;
  announceClass(thread, type);
  if (!type.isHidden) type.loader->record(type);
}

std::vector<Class*> coreClasses(Thread& thread) {
  std::vector<Class*> classes;
  for (std::string_view name : {"Object", "Class", "String", "ClassLoader", "Module", "Thread", "StackOverflowError",
                                "OutOfMemoryError", "ref/Reference", "invoke/MethodHandle", "invoke/MemberName"}) {
    classes.push_back(findBootClass(thread, "java/lang/" + std::string(name)).value());
  }
  for (char type : std::string_view("ZBCSIJFD")) classes.push_back(&primitiveArrayClass(static_cast<BasicType>(type)));
  classes.push_back(&primitiveClass(BasicType::Void));
  return classes;
}

}  // namespace ferry::dsm
