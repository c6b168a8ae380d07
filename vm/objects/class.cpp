#include "vm/objects/class.h"

#include <algorithm>

#include "vm/loading/loader.h"
#include "vm/support/id_table.h"

namespace ferry::vm {
namespace {

IdTable<Class> classesById;

}  // namespace

bool Field::isStable() const { return holder->honoursVmAnnotations && (info->vmAnnotations & kStable) != 0; }

Class::Class(Loader& loader, Loader& storage, std::string name, uint32_t id)
    : loader(&loader),
      storage(&storage),
      name(std::move(name)),
      id(classesById.add(this, id)),
      isLinked(loader.isPartOfJdk()) {}

Class::~Class() { classesById.remove(id); }

Class& Class::byId(uint32_t id) { return *classesById[id]; }

Class** Class::idTable() { return classesById.entries(); }

bool Class::isPartOfJdk() const { return loader->isPartOfJdk(); }

std::string_view Class::packageName() const {
  if (isArray()) return component->packageName();
  size_t slash = name.rfind('/');
  return std::string_view(name).substr(0, slash == std::string::npos ? 0 : slash);
}

bool Class::sharesPackageWith(const Class& other) const {
  return loader == other.loader && packageName() == other.packageName();
}

std::string Class::javaName() const {
  std::string dotted = dottedName(name);
  const Class* element = this;
  while (element->isArray()) element = element->component;
  if (element->isHidden) dotted[dotted.rfind('+')] = '/';
  return dotted;
}

std::string Class::descriptor() const {
  if (isPrimitive()) return {static_cast<char>(basicType)};
  return isArray() ? name : "L" + name + ";";
}

Field* Class::findDeclaredField(std::string_view fieldName, std::string_view descriptor) {
  for (Field& field : fields) {
    if (field.name() == fieldName && (descriptor.empty() || field.descriptor() == descriptor)) return &field;
  }
  return nullptr;
}

Method* Class::findDeclaredMethod(std::string_view methodName, std::string_view descriptor) {
  for (Method* method : methods) {
    if (method->name() == methodName && (descriptor.empty() || method->descriptor() == descriptor)) return method;
  }
  return nullptr;
}

Field* Class::findField(std::string_view fieldName, std::string_view descriptor) {
  for (Class* type = this; type != nullptr; type = type->super) {
    Field* field = type->findDeclaredField(fieldName, descriptor);
    if (field != nullptr && !field->isInjected) return field;
    for (Class* direct : type->interfaces) {
      if (Field* inherited = direct->findDeclaredField(fieldName, descriptor)) return inherited;
      for (Class* indirect : direct->allInterfaces) {
        if (Field* inherited = indirect->findDeclaredField(fieldName, descriptor)) return inherited;
      }
    }
  }
  return nullptr;
}

Method* Class::findMethod(std::string_view methodName, std::string_view descriptor) {
  for (Class* type = this; type != nullptr; type = type->super) {
    Method* method = type->findDeclaredMethod(methodName, descriptor);
    if (method == nullptr) continue;
    // An interface has only the public instance methods of Object.
    if (type == this || !is(kInterface) || (method->is(kPublic) && !method->is(kStatic))) return method;
  }
  std::vector<Method*> candidates = maximallySpecificMethods(methodName, descriptor);
  auto concrete = std::ranges::find_if(candidates, [](Method* method) { return !method->is(kAbstract); });
  if (concrete != candidates.end()) return *concrete;
  return candidates.empty() ? nullptr : candidates.front();
}

std::vector<Method*> Class::maximallySpecificMethods(std::string_view methodName, std::string_view descriptor) const {
  std::vector<Method*> found;
  for (Class* interface : allInterfaces) {
    Method* method = interface->findDeclaredMethod(methodName, descriptor);
    if (method == nullptr || method->is(kPrivate) || method->is(kStatic)) continue;
    if (std::ranges::any_of(found, [&](Method* other) { return other->holder->isSubtypeOf(*interface); })) continue;
    std::erase_if(found, [&](Method* other) { return interface->isSubtypeOf(*other->holder); });
    found.push_back(method);
  }
  return found;
}

}  // namespace ferry::vm
