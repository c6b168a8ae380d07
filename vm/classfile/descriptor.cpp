// The descriptor functions that are not needed at compile time.
#include "vm/classfile/descriptor.h"

#include <algorithm>

namespace ferry::vm {
namespace {

std::string elementTypeName(std::string_view descriptor) {
  switch (basicTypeOf(descriptor)) {
    case BasicType::Boolean: return "boolean";
    case BasicType::Byte: return "byte";
    case BasicType::Char: return "char";
    case BasicType::Short: return "short";
    case BasicType::Int: return "int";
    case BasicType::Long: return "long";
    case BasicType::Float: return "float";
    case BasicType::Double: return "double";
    case BasicType::Void: return "void";
    case BasicType::Reference: break;
  }
  return dottedName(descriptor.substr(1, descriptor.size() - 2));
}

}  // namespace

int parameterSlotCount(std::string_view methodDescriptor) {
  int slots = 0;
  forEachParameter(methodDescriptor, [&](std::string_view parameter) { slots += slotCount(basicTypeOf(parameter)); });
  return slots;
}

std::string dottedName(std::string_view internalName) {
  std::string name(internalName);
  std::replace(name.begin(), name.end(), '/', '.');
  return name;
}

std::string sourceTypeName(std::string_view fieldDescriptor) {
  size_t dimensions = fieldDescriptor.find_first_not_of('[');
  std::string name = elementTypeName(fieldDescriptor.substr(dimensions));
  for (size_t i = 0; i < dimensions; i++) name += "[]";
  return name;
}

}  // namespace ferry::vm
