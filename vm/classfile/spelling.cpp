// Every forbidden character is ASCII, so modified UTF-8 can be checked byte by byte.
#include "vm/classfile/spelling.h"

#include <algorithm>

#include "vm/classfile/class_file.h"
#include "vm/classfile/descriptor.h"

namespace ferry::vm {
namespace {

bool isSeparator(char character) {
  return character == '.' || character == ';' || character == '[' || character == '/';
}

bool isInternalName(std::string_view name, uint16_t majorVersion) {
  if (majorVersion < classVersionOfJava(5)) {  // The stock JVM lets these files have a slash at either end.
    if (name.starts_with('/')) name.remove_prefix(1);
    if (name.ends_with('/')) name.remove_suffix(1);
  }
  for (size_t slash; (slash = name.find('/')) != name.npos; name.remove_prefix(slash + 1)) {
    if (!isUnqualifiedName(name.substr(0, slash))) return false;
  }
  return isUnqualifiedName(name);
}

// Removes a field descriptor from the front of `text`, if there is one.
bool skipFieldDescriptor(std::string_view& text, uint16_t majorVersion) {
  size_t element = text.find_first_not_of('[');
  if (element == text.npos || element > kMaxArrayDimensions) return false;
  size_t last = element;
  if (text[element] == 'L') {
    last = text.find(';', element);
    if (last == text.npos || !isInternalName(text.substr(element + 1, last - element - 1), majorVersion)) return false;
  } else if (std::string_view("BCDFIJSZ").find(text[element]) == text.npos) {
    return false;
  }
  text.remove_prefix(last + 1);
  return true;
}

}  // namespace

bool isUnqualifiedName(std::string_view name) {
  return !name.empty() && std::none_of(name.begin(), name.end(), isSeparator);
}

bool isMethodName(std::string_view name) {
  if (name == "<init>" || name == "<clinit>") return true;
  return isUnqualifiedName(name) && name.find('<') == name.npos && name.find('>') == name.npos;
}

bool isClassName(std::string_view name, uint16_t majorVersion) {
  return name.starts_with('[') ? isFieldDescriptor(name, majorVersion) : isInternalName(name, majorVersion);
}

bool isFieldDescriptor(std::string_view text, uint16_t majorVersion) {
  return skipFieldDescriptor(text, majorVersion) && text.empty();
}

bool isMethodDescriptor(std::string_view text, uint16_t majorVersion) {
  if (!text.starts_with('(')) return false;
  text.remove_prefix(1);
  while (!text.starts_with(')')) {
    if (!skipFieldDescriptor(text, majorVersion)) return false;
  }
  text.remove_prefix(1);
  return text == "V" || isFieldDescriptor(text, majorVersion);
}

bool descriptorSuitsMethod(std::string_view name, std::string_view descriptor, uint16_t majorVersion) {
  if (name == "<clinit>" && majorVersion >= classVersionOfJava(7)) return descriptor == "()V";
  return !name.starts_with('<') || returnDescriptor(descriptor) == "V";
}

}  // namespace ferry::vm
