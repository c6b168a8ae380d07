// Field and method descriptors (JVMS 4.3).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ferry::vm {

// A type's first character in a descriptor, with arrays counted as references.
enum class BasicType : char {
  Boolean = 'Z',
  Byte = 'B',
  Char = 'C',
  Short = 'S',
  Int = 'I',
  Long = 'J',
  Float = 'F',
  Double = 'D',
  Reference = 'L',
  Void = 'V',
};

constexpr BasicType basicTypeOf(std::string_view descriptor) {
  return descriptor[0] == '[' ? BasicType::Reference : static_cast<BasicType>(descriptor[0]);
}

constexpr int slotCount(BasicType type) {
  if (type == BasicType::Void) return 0;
  return type == BasicType::Long || type == BasicType::Double ? 2 : 1;
}

// log2 of the bytes that a field or element takes.
constexpr uint8_t sizeShift(BasicType type) {
  switch (type) {
    case BasicType::Boolean:
    case BasicType::Byte: return 0;
    case BasicType::Char:
    case BasicType::Short: return 1;
    case BasicType::Int:
    case BasicType::Float: return 2;
    default: return 3;
  }
}

// The type that a value has on the operand stack.
constexpr BasicType stackType(BasicType type) { return sizeShift(type) < 2 ? BasicType::Int : type; }

// The functions below take well-formed descriptors.

// Removes the first field descriptor from `text`, and returns it.
constexpr std::string_view takeFieldDescriptor(std::string_view& text) {
  size_t last = text.find_first_not_of('[');
  if (text[last] == 'L') last = text.find(';', last);
  std::string_view descriptor = text.substr(0, last + 1);
  text.remove_prefix(last + 1);
  return descriptor;
}

// Calls `visit` with the descriptor of each parameter, and returns that of the result.
template <typename Visit>
constexpr std::string_view forEachParameter(std::string_view methodDescriptor, Visit visit) {
  methodDescriptor.remove_prefix(1);
  while (methodDescriptor[0] != ')') visit(takeFieldDescriptor(methodDescriptor));
  return methodDescriptor.substr(1);
}

constexpr std::string_view returnDescriptor(std::string_view methodDescriptor) {
  return forEachParameter(methodDescriptor, [](std::string_view) {});
}

// Without a receiver.
int parameterSlotCount(std::string_view methodDescriptor);

// "java/lang/String" becomes "java.lang.String".
std::string dottedName(std::string_view internalName);
// "[Ljava/lang/String;" becomes "java.lang.String[]", and "I" becomes "int".
std::string sourceTypeName(std::string_view fieldDescriptor);

}  // namespace ferry::vm
