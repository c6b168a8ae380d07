#include "hwbridge/mmu/cells.h"

#include <fmt/format.h>

namespace ferry::hwbridge {

bool isOpaque(const vm::Class& type) {
  static constexpr std::string_view kOpaque[] = {
      "java/lang/Class",       "java/lang/ClassLoader",   "java/lang/Module",           "java/lang/Thread",
      "java/lang/ThreadGroup", "java/lang/ref/Reference", "java/lang/invoke/MemberName"};
  for (const vm::Class* next = &type; next != nullptr; next = next->super) {
    if (std::ranges::count(kOpaque, next->name) != 0) return true;
  }
  return false;
}

Cells::Cells(const vm::Object* object) : type_(&vm::classOf(object)) {
  if (type_->isArray()) {
    bytes_ = static_cast<uint64_t>(object->length()) << type_->hub->elementShift;
  } else {
    bytes_ = isOpaque(*type_) ? 0 : type_->hub->instanceBytes;
  }
}

std::string Cells::describe() const {
  std::string name = vm::sourceTypeName(type_->descriptor());
  if (type_->isArray()) name.insert(name.find('[') + 1, std::to_string(bytes_ >> type_->hub->elementShift));
  return name;
}

}  // namespace ferry::hwbridge
