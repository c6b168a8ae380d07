// Which combinations of access flags are legal (JVMS 4.1, 4.5, 4.6). Old compilers broke some of today's rules, so a
// rule applies from the version at which the stock JVM enforces it.
#pragma once

#include <cstdint>

#include "vm/classfile/class_file.h"

namespace ferry::vm {

// Without the bits that mean nothing, and with those that old files leave implicit.
uint16_t normalClassFlags(uint16_t flags, uint16_t majorVersion);
uint16_t normalFieldFlags(uint16_t flags);
uint16_t normalMethodFlags(uint16_t flags, std::string_view name, uint16_t majorVersion);

// These take normal flags.
bool areLegalClassFlags(uint16_t flags, uint16_t majorVersion);
bool areLegalFieldFlags(uint16_t flags, const ClassFile& owner);
bool areLegalMethodFlags(uint16_t flags, std::string_view name, const ClassFile& owner);

}  // namespace ferry::vm
