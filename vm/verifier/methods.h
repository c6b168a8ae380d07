// The two ways to verify a method that has passed checkCodeStructure. Each throws a Rejection that names the bci.
#pragma once

#include "vm/verifier/type_system.h"

namespace ferry::vm::verifier {

// JVMS 4.10.1. Returns whether a frame has Top on its stack, which lets paths differ there.
bool checkAgainstStackMap(TypeSystem& types, const MethodInfo& method);

// JVMS 4.10.2. Returns whether the method has subroutines.
bool inferTypes(TypeSystem& types, const MethodInfo& method);

}  // namespace ferry::vm::verifier
