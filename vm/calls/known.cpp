#include "vm/calls/known.h"

#include "vm/loading/class_loading.h"
#include "vm/remote/authority.h"

namespace ferry::vm {
namespace {

[[noreturn]] void missing(std::string_view what, std::string_view name) {
  fatal(("this JDK lacks the " + std::string(what) + " " + std::string(name)).c_str());
}

}  // namespace

Class* KnownClass::find() {
  if (Class* type = class_.load(std::memory_order_acquire)) return type;
  Class* type = Loader::boot().findLoaded(name_);
  if (type != nullptr) class_ = type;
  return type;
}

Result<Class*> KnownClass::get(Thread& thread) {
  if (find() == nullptr) class_ = FERRY_TRY(loadClass(thread, Loader::boot(), name_));
  FERRY_TRY(initialize(thread, loaded()));
  return &loaded();
}

Class& KnownClass::loaded() {
  Class* type = find();
  if (type == nullptr) type = runConfig().authority->findStartupClass(name_);
  if (type == nullptr) missing("loaded class", name_);
  return *type;
}

bool KnownClass::isSupertypeOf(const Class& type) {
  Class* known = find();
  return known != nullptr && type.isSubtypeOf(*known);
}

Field& KnownField::find() {
  Field* field = class_.loaded().findDeclaredField(name_);
  if (field == nullptr) missing("field", name_);
  field_ = field;
  return *field;
}

Result<Method*> KnownMethod::get(Thread& thread) {
  Class* type = FERRY_TRY(class_.get(thread));
  if (method_ == nullptr) method_ = type->findMethod(name_, descriptor_);
  if (method_ == nullptr) missing("method", name_);
  return method_.load();
}

}  // namespace ferry::vm
