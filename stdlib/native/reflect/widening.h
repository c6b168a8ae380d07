// The conversions that reflection applies to primitives: identity and widening (JLS 5.1.2), and no others.
#pragma once

#include "vm/calls/calls.h"

namespace ferry::stdlib {

// These throw IllegalArgumentException. `to` is primitive.
vm::Result<vm::Slot> widen(vm::Thread& thread, vm::BasicType from, vm::Slot value, vm::BasicType to);
vm::Result<vm::Slot> unboxAndWiden(vm::Thread& thread, vm::Handle box, vm::BasicType to);

}  // namespace ferry::stdlib
