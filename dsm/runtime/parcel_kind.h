// The last byte of every parcel that a node posts says whose it is.
#pragma once

#include "dsm/protocol/malformed_frame.h"
#include "vm/remote/remote_call.h"

namespace ferry::dsm {

// All but the last are RemoteCalls'.
enum class ParcelKind : uint8_t { Call, BundledCall, Answer, Notice, Handover, Dismissal, Bundle, Channels };

inline ParcelKind kindOf(const vm::Parcel& parcel) {
  require(!parcel.bytes.empty() && parcel.bytes.back() <= static_cast<uint8_t>(ParcelKind::Channels));
  return static_cast<ParcelKind>(parcel.bytes.back());
}

}  // namespace ferry::dsm
