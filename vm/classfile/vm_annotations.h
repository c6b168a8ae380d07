// Finds the annotations that speak to the VM. The format checks leave annotations alone (JVMS 4.8), so malformed ones
// are no fault here: reading just stops, and reflection reports them if it is ever asked.
#pragma once

#include <cstdint>

#include <optional>

#include "vm/classfile/class_file.h"

namespace ferry::vm {

// The VmAnnotation bits in the data of a RuntimeVisibleAnnotations attribute.
uint8_t readVmAnnotations(const ConstantPool& pool, Bytes data);

// From the same attribute: the string in `@Type("...")`, where `type` is a descriptor.
std::optional<std::string_view> readAnnotationText(const ConstantPool& pool, Bytes data, std::string_view type);
// Likewise the double in `@Type(element = 1.5)`.
std::optional<double> readAnnotationDouble(const ConstantPool& pool, Bytes data, std::string_view type,
                                           std::string_view element);

}  // namespace ferry::vm
