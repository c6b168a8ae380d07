// The methods that a kernel can stand in for, written as in Java: `int (byte[] a, byte[] b, int[][] matrix)`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "hwbridge/manifest/input_error.h"
#include "vm/classfile/descriptor.h"

namespace ferry::hwbridge {

struct JavaType {
  std::string element;  // A primitive, void, or a class with or without its package and enclosing classes.
  int dimensions = 0;

  static JavaType ofDescriptor(std::string_view descriptor);

  vm::BasicType basicType() const;
  JavaType component() const { return {element, dimensions - 1}; }
  bool matches(std::string_view descriptor) const;
  std::string text() const;
};

struct Parameter {
  JavaType type;
  std::string name;
};

struct Signature {
  JavaType result;
  std::vector<Parameter> parameters;

  // Modifiers, the method's name, type arguments and `throws` may be there, so a declaration can be pasted in.
  static Signature parse(std::string_view text, const Place& place);

  bool matches(std::string_view methodDescriptor) const;
  std::string text() const;
};

}  // namespace ferry::hwbridge
