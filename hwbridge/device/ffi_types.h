#pragma once

#include <ffi.h>

#include "hwbridge/plugin/device.h"

namespace ferry::hwbridge {

inline ffi_type* ffiTypeOf(FerryType type) {
  switch (type) {
    case 'Z': return &ffi_type_uint8;
    case 'B': return &ffi_type_sint8;
    case 'C': return &ffi_type_uint16;
    case 'S': return &ffi_type_sint16;
    case 'I': return &ffi_type_sint32;
    case 'F': return &ffi_type_float;
    case 'D': return &ffi_type_double;
    case 'V': return &ffi_type_void;
    default: return &ffi_type_uint64;
  }
}

}  // namespace ferry::hwbridge
