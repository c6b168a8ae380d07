// Whether names (JVMS 4.2) and descriptors (JVMS 4.3) are well formed. Safe on any text.
#pragma once

#include <cstdint>
#include <string_view>

namespace ferry::vm {

constexpr size_t kMaxArrayDimensions = 255;

// The name of a field or a local variable.
bool isUnqualifiedName(std::string_view name);
bool isMethodName(std::string_view name);
// What a Class constant may hold: a name in internal form, or the descriptor of an array.
bool isClassName(std::string_view name, uint16_t majorVersion);
bool isFieldDescriptor(std::string_view text, uint16_t majorVersion);
bool isMethodDescriptor(std::string_view text, uint16_t majorVersion);
// Whether a method of that name may have that well-formed descriptor: initialisers are restricted.
bool descriptorSuitsMethod(std::string_view name, std::string_view descriptor, uint16_t majorVersion);

}  // namespace ferry::vm
